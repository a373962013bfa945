// The whole pipeline refuses tensors that it does not know, and a body's `math.fpowi`.
//
// RUN: piton-opt %s --piton-cpu-pipeline --split-input-file --verify-diagnostics -o /dev/null

module attributes {piton.guarded} {
  func.func @unranked(%x: tensor<6xf32>) -> tensor<6xf32> {
    // expected-error @below {{has a tensor without a rank}}
    %any = tensor.cast %x : tensor<6xf32> to tensor<*xf32>
    %y = tensor.cast %any : tensor<*xf32> to tensor<6xf32>
    return %y : tensor<6xf32>
  }
}

// -----

!v = tensor<6xf32>
module attributes {piton.guarded} {
  func.func @sparse(%x: !v) -> !v {
    // expected-error @below {{has contents that are not written as 'dense<...>'}}
    %five = arith.constant sparse<[[1]], [5.0]> : !v
    %y = linalg.add ins(%x, %five : !v, !v) outs(%x : !v) -> !v
    return %y : !v
  }
}

// -----

!v = tensor<3xf32>
module attributes {piton.guarded} {
  func.func @integer_power(%x: !v, %n: tensor<3xi32>) -> !v {
    // expected-error @below {{so Piton cannot make a kernel of it}}
    %y = linalg.map { math.fpowi } ins(%x, %n : !v, tensor<3xi32>) outs(%x : !v)
    return %y : !v
  }
}
