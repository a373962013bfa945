// An op whose form the pass does not know is refused, unless it is marked to run in order.
//
// RUN: piton-opt %s --piton-form-kernels --split-input-file --verify-diagnostics

#line = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
#total = {indexing_maps = [#line, #all], iterator_types = ["reduction"]}
func.func @combiner(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{reduces with an unknown combiner, so it needs --piton-prepare-linalg first}}
  %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.subf %acc, %a : f32
    linalg.yield %r : f32
  } -> tensor<f32>
  return %y : tensor<f32>
}

// -----

#line = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
#total = {indexing_maps = [#line, #all], iterator_types = ["reduction"]}
func.func @identity_is_nan(%x: tensor<32xf32>, %start: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{reduces with an unknown combiner}}
  %y = linalg.generic #total ins(%x : tensor<32xf32>) outs(%start : tensor<f32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.maxnumf %acc, %a : f32
    linalg.yield %r : f32
  } -> tensor<f32>
  return %y : tensor<f32>
}

// -----

#halves = {indexing_maps = [affine_map<(i) -> (i floordiv 2)>, affine_map<(i) -> (i)>],
           iterator_types = ["parallel"]}
func.func @index(%x: tensor<4xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{has an index that is not linear in its loops}}
  %y = linalg.generic #halves ins(%x : tensor<4xf32>) outs(%out : tensor<8xf32>) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

#line = affine_map<(i) -> (i)>
#twice = {indexing_maps = [#line, #line, #line], iterator_types = ["parallel"]}
!v = tensor<8xf32>
func.func @several_results(%x: !v) -> (!v, !v) {
  // expected-error @below {{does not give exactly one tensor}}
  %y:2 = linalg.generic #twice ins(%x : !v) outs(%x, %x : !v, !v) {
  ^bb0(%a: f32, %first: f32, %second: f32):
    linalg.yield %a, %a : f32, f32
  } -> (!v, !v)
  return %y#0, %y#1 : !v, !v
}

// -----

#diagonal = {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
func.func @writes_a_part(%value: f32, %out: tensor<8x8xf32>) -> tensor<8x8xf32> {
  // expected-error @below {{does not have one axis of its result for each parallel loop}}
  %y = linalg.generic #diagonal outs(%out : tensor<8x8xf32>) {
  ^bb0(%acc: f32):
    linalg.yield %value : f32
  } -> tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}

// -----

func.func @element_type(%value: i4, %out: tensor<8xi4>) -> tensor<8xi4> {
  // expected-error @below {{has a tensor of an unknown element type}}
  %y = linalg.fill ins(%value : i4) outs(%out : tensor<8xi4>) -> tensor<8xi4>
  return %y : tensor<8xi4>
}

// -----

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
func.func private @outside(f32) -> f32
func.func @call_in_the_body(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{has more than scalar arithmetic in its body}}
  %y = linalg.generic #vector ins(%x : tensor<8xf32>) outs(%x : tensor<8xf32>) {
  ^bb0(%a: f32, %acc: f32):
    %r = func.call @outside(%a) : (f32) -> f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  return %y : tensor<8xf32>
}
