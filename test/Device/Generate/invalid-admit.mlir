// RUN: piton-opt %s --lt-admit-tensors --only-named-passes --split-input-file --verify-diagnostics

func.func @element_type(%x: tensor<8xf64>, %value: f64) -> tensor<8xf64> {
  // expected-error @+2 {{op has no kernel yet for 'f64'}}
  // expected-note @+1 {{use f32, f16, bf16, i32, i64 or i1}}
  %y = linalg.fill ins(%value : f64) outs(%x : tensor<8xf64>) -> tensor<8xf64>
  return %y : tensor<8xf64>
}

// -----

func.func @control_flow(%which: i1, %x: tensor<8xf32>, %z: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+2 {{'scf.if' op has no kernel yet}}
  // expected-note @+1 {{docs/generating.md lists the ops that have one}}
  %y = scf.if %which -> tensor<8xf32> {
    scf.yield %x : tensor<8xf32>
  } else {
    scf.yield %z : tensor<8xf32>
  }
  return %y : tensor<8xf32>
}

// -----

// expected-error @+1 {{has no kernel yet for its types; use dense tensors of f32, f16, bf16, i32, i64 or i1}}
func.func @signature(%real: tensor<8xf32>, %imaginary: tensor<8xf32>) -> tensor<8xf32>
    attributes {piton.signature = (tensor<8xcomplex<f32>>) -> tensor<8xf32>} {
  return %real : tensor<8xf32>
}

// -----

func.func @too_early(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+1 {{'nd.exp' op needs --convert-nd-to-linalg first}}
  %y = nd.exp %x : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
