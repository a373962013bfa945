// RUN: piton-run %s --input=f32=3 --expect=f32=6
// This gradient is taken before the second tape starts, so to that tape it is the constant 6.

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %slope = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  %later, %z = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %product = nd.multiply %slope, %x : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %product : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %later, %z, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}
