// RUN: piton-run %s --input=3xf32=-2,0,2 --expect=3xf32=0
// The slope is 0, but the source is connected, so this is no error.

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<3xf32>) -> ()
    %r = nd.sign %x : (tensor<3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %dx : tensor<3xf32>
}
