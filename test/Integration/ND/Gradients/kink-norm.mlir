// RUN: piton-run %s --input=2x2xf32=0,0,3,4 --expect=2x2xf32=nan,nan,0.6,0.8 --rtol=1e-6
// The 2-norm of zeros has slope NaN, which stays in its row.

func.func @main(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x2xf32>) -> ()
    %r = nd.norm %x {axis = array<i64: 1>} : (tensor<2x2xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return %dx : tensor<2x2xf32>
}
