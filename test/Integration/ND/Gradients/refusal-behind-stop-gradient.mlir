// RUN: piton-run %s --input=f32=7 --expect=f32=3
// No gradient has to pass through truncatemod, so it is only a factor.

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %four = arith.constant dense<4.0> : tensor<f32>
    %rest = nd.truncatemod %x, %four : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %held = nd.stop_gradient %rest : (tensor<f32>) -> tensor<f32>
    %r = nd.multiply %x, %held : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
