// An op on tensors that is in no kernel, and that the pass does not know, is refused.
//
// RUN: piton-opt %s --piton-assign-buffers --split-input-file --verify-diagnostics

func.func @too_early(%x: f32, %out: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{needs --piton-form-kernels first}}
  %y = linalg.fill ins(%x : f32) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// -----

func.func @unknown(%x: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @below {{is not among the ops on tensors that get buffers}}
  %y = arith.negf %x : tensor<8xf32>
  return %y : tensor<8xf32>
}
