// RUN: piton-run %s --input=1x1x2xf32=5,3 --expect=1x1x2xf32=6,6
// The 3 overwrites the 5, but both get the slope of the square there.

func.func @main(%x: tensor<1x1x2xf32>) -> tensor<1x1x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<1x1x2xf32>) -> ()
    %at = arith.constant dense<1> : tensor<1x1x2xi64>
    %up = nd.max_unpool2d %x, %at {kernel_size = array<i64: 2>}
        : (tensor<1x1x2xf32>, tensor<1x1x2xi64>) -> tensor<1x2x4xf32>
    %r = nd.square %up : (tensor<1x2x4xf32>) -> tensor<1x2x4xf32>
    nd.yield %r : tensor<1x2x4xf32>
  }) : () -> (!nd.tape, tensor<1x2x4xf32>)
  %dx = nd.gradient %tape, %y, %x
      : (!nd.tape, tensor<1x2x4xf32>, tensor<1x1x2xf32>) -> tensor<1x1x2xf32>
  return %dx : tensor<1x1x2xf32>
}
