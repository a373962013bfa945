// RUN: piton-run %s --input=f16=1 --expect=f16=4096
// A running total in f16 would stop at 2048.

func.func @main(%x: tensor<f16>) -> tensor<f16> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f16>) -> ()
    %shape = arith.constant dense<[4096]> : tensor<1xi32>
    %r = nd.fill %shape, %x : (tensor<1xi32>, tensor<f16>) -> tensor<4096xf16>
    nd.yield %r : tensor<4096xf16>
  }) : () -> (!nd.tape, tensor<4096xf16>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<4096xf16>, tensor<f16>) -> tensor<f16>
  return %dx : tensor<f16>
}
