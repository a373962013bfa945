// RUN: piton-run %s --input=2x4xf32=3,1,3,2,5,5,5,5 \
// RUN:   --expect=2x4xf32=0.5,0,0.5,0,0.25,0.25,0.25,0.25
// Ties share the gradient equally.

func.func @main(%x: tensor<2x?xf32>) -> tensor<2x?xf32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<2x?xf32>) -> ()
    %r = nd.reduce_max %x {axis = array<i64: 1>} : (tensor<2x?xf32>) -> tensor<2xf32>
    nd.yield %r : tensor<2xf32>
  }) : () -> (!nd.tape, tensor<2xf32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<2xf32>, tensor<2x?xf32>) -> tensor<2x?xf32>
  return %dx : tensor<2x?xf32>
}
