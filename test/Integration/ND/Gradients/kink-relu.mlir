// RUN: piton-run %s --input=3xf32=-2,0,2 --expect=3xf32=0,0,1
// The slope at 0 is 0.

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<3xf32>) -> ()
    %r = nd.relu %x : (tensor<3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %dx : tensor<3xf32>
}
