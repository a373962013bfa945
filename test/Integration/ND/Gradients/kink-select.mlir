// RUN: piton-run %s --input=3xf32=-1,0,4 --expect=3xf32=nan,nan,0.25
// The side not taken gets 0, which the infinite or NaN slope of sqrt turns into NaN.

func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<3xf32>) -> ()
    %zero = arith.constant dense<0.0> : tensor<f32>
    %positive = nd.greater %x, %zero : (tensor<3xf32>, tensor<f32>) -> tensor<3xi1>
    %root = nd.sqrt %x : (tensor<3xf32>) -> tensor<3xf32>
    %r = nd.select %positive, %root, %x
        : (tensor<3xi1>, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return %dx : tensor<3xf32>
}
