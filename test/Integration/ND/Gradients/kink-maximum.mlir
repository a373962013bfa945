// RUN: piton-run %s --input=3xf32=-2,0,2 --input=3xf32=0 --expect=3xf32=0,1,1 \
// RUN:   --expect=3xf32=1,0,0
// A tie goes to the first operand.

func.func @main(%a: tensor<3xf32>, %b: tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>) {
  %tape, %y = nd.tape ({
    nd.watch %a, %b : (tensor<3xf32>, tensor<3xf32>) -> ()
    %r = nd.maximum %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
    nd.yield %r : tensor<3xf32>
  }) : () -> (!nd.tape, tensor<3xf32>)
  %da, %db = nd.gradient %tape, %y, %a, %b
      : (!nd.tape, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>)
  return %da, %db : tensor<3xf32>, tensor<3xf32>
}
