// RUN: piton-run %s --input=2x3xf32=1,3,1,-inf,-inf,0 --expect=2x3xf32=0.5,0,0.5,0.5,0.5,0
// Ties share the gradient equally, infinite ones too.

func.func @main(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x3xf32>) -> ()
    %r = nd.reduce_min %x {axis = array<i64: 1>} : (tensor<2x3xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return %dx : tensor<2x3xf32>
}
