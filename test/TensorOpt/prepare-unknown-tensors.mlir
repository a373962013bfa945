// Tensors of a form that kernels do not have are refused.
//
// RUN: piton-opt %s --piton-prepare-linalg --split-input-file --verify-diagnostics -o /dev/null

func.func @unranked(%x: tensor<6xf32>) -> tensor<6xf32> {
  // expected-error @below {{has a tensor without a rank}}
  %any = tensor.cast %x : tensor<6xf32> to tensor<*xf32>
  %y = tensor.cast %any : tensor<*xf32> to tensor<6xf32>
  return %y : tensor<6xf32>
}

// -----

func.func @sparse() -> tensor<6xf32> {
  // expected-error @below {{has contents that are not written as 'dense<...>'}}
  %y = arith.constant sparse<[[1]], [5.0]> : tensor<6xf32>
  return %y : tensor<6xf32>
}
