// RUN: piton-run %s --input=4xf32=-2,-0,0,2 --expect=4xf32=-1,0,0,1
// The slope at either zero is 0.

func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<4xf32>) -> ()
    %r = nd.abs %x : (tensor<4xf32>) -> tensor<4xf32>
    nd.yield %r : tensor<4xf32>
  }) : () -> (!nd.tape, tensor<4xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %dx : tensor<4xf32>
}
