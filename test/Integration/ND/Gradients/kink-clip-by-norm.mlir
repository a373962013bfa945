// RUN: piton-run %s --input=3xf32=0 --input=f32=2 --expect=3xf32=1 --expect=f32=0
// Zeros pass the gradient on, though their norm has no slope.

func.func @main(%x: tensor<3xf32>, %limit: tensor<f32>) -> (tensor<3xf32>, tensor<f32>) {
  %tape, %y = nd.tape ({
    nd.watch %x, %limit : (tensor<3xf32>, tensor<f32>) -> ()
    %r = nd.clip_by_norm %x, %limit : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx, %dlimit = nd.gradient %tape, %y, %x, %limit
      : (!nd.tape, tensor<3xf32>, tensor<3xf32>, tensor<f32>) -> (tensor<3xf32>, tensor<f32>)
  return %dx, %dlimit : tensor<3xf32>, tensor<f32>
}
