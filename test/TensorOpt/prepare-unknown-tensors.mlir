// Tensors and slices of a form that kernels do not have are refused.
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

// -----

!m = tensor<2x3xf32>
func.func @lower_rank(%row: tensor<3xf32>, %x: !m) -> !m {
  // expected-error @below {{inserts a tensor of a lower rank}}
  %y = tensor.insert_slice %row into %x[1, 0] [1, 3] [1, 1] : tensor<3xf32> into !m
  return %y : !m
}
