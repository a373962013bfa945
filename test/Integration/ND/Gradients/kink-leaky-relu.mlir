// RUN: piton-run %s --input=3xf32=-2,0,2 --expect=3xf32=0.25,0.25,1
// The slope at 0 is alpha.

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<3xf32>) -> ()
    %r = nd.leaky_relu %x {alpha = 0.25 : f32} : (tensor<3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %dx : tensor<3xf32>
}
