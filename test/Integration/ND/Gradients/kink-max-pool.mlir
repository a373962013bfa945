// RUN: piton-run %s --input=1x2x4xf32=5,5,1,1,5,5,7,7 --expect=1x2x4xf32=1,0,0,0,0,0,2,0
// The first greatest of each window gets all, and the 7 wins two windows.

func.func @main(%x: tensor<1x2x4xf32>) -> tensor<1x2x4xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<1x2x4xf32>) -> ()
    %r, %at = nd.max_pool2d %x {kernel_size = array<i64: 2>, stride = array<i64: 1>}
        : (tensor<1x2x4xf32>) -> (tensor<1x1x3xf32>, tensor<1x1x3xi64>)
    nd.yield %r : tensor<1x1x3xf32>
  }) : () -> (!nd.tape, tensor<1x1x3xf32>)
  %dx = nd.gradient %tape, %y, %x
      : (!nd.tape, tensor<1x1x3xf32>, tensor<1x2x4xf32>) -> tensor<1x2x4xf32>
  return %dx : tensor<1x2x4xf32>
}
