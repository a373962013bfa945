// RUN: piton-run %s --input=f32=3 --expect=f32=9
// The square comes before the watch, so the slope of x² * x is x², not 3x².

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    %early = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.multiply %early, %x : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
