// RUN: piton-run %s --input=f32=2 --input=f32=7 --expect=f32=3
// Only the other source's gradient would pass through truncatemod, and it is not asked for.

func.func @main(%x: tensor<f32>, %other: tensor<f32>) -> tensor<f32> {
  %four = arith.constant dense<4.0> : tensor<f32>
  %tape, %y = nd.tape ({
    nd.watch %x, %other : (tensor<f32>, tensor<f32>) -> ()
    %rest = nd.truncatemod %other, %four : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %r = nd.multiply %x, %rest : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
