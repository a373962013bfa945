// RUN: piton-opt %s --piton-expand-upstream --split-input-file --verify-diagnostics

!v = tensor<?xf32>
func.func @overflows(%x: !v) -> !v {
  // expected-error @below {{has an indexing map with a number over 2^40}}
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i + 9223372036854775806)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]} ins(%x : !v) outs(%x : !v) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> !v
  return %y : !v
}

// -----

!v = tensor<?xf32>
func.func @divides_by_zero(%x: !v) -> !v {
  // expected-error @below {{a divisor that is no positive number}}
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 0)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]} ins(%x : !v) outs(%x : !v) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> !v
  return %y : !v
}
