// RUN: piton-run %s --input=f32=3 --expect=f32=3
// Only the factor that is not stopped counts.

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %held = nd.stop_gradient %x : (tensor<f32>) -> tensor<f32>
    %r = nd.multiply %x, %held : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
