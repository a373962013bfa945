// A `tosa` op that upstream cannot lower is refused by name.
//
// RUN: piton-opt %s --piton-lower-tosa --split-input-file --verify-diagnostics -o /dev/null

func.func @custom(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{'tosa.custom' op has no lowering in MLIR 22}}
  %y = tosa.custom %x {operator_name = "f", domain_name = "d", implementation_attrs = ""}
      : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

func.func @unranked(%x: tensor<4xf32>) {
  // expected-error @below {{has a tensor without a rank}}
  %y = tosa.exp %x : (tensor<4xf32>) -> tensor<*xf32>
  return
}
