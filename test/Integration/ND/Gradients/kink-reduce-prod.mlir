// RUN: piton-run %s --input=3x3xf32=2,3,4,2,0,4,0,3,0 --expect=3x3xf32=12,8,6,0,8,0,0,0,0
// Each slope is the product of the others, with no zero, one and two.

func.func @main(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<3x3xf32>) -> ()
    %r = nd.reduce_prod %x {axis = array<i64: 1>} : (tensor<3x3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %dx : tensor<3x3xf32>
}
