// RUN: piton-run %s --input=f32=3 --input=f32=5 --expect=f32=25 --expect=f32=15
// The first product is recorded for a, but b is not yet watched there.

func.func @main(%a: tensor<f32>, %b: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %tape, %y = nd.tape ({
    nd.watch %a : (tensor<f32>) -> ()
    %early = nd.multiply %a, %b : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.watch %b : (tensor<f32>) -> ()
    %r = nd.multiply %early, %b : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %da, %db = nd.gradient %tape, %y, %a, %b
      : (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %da, %db : tensor<f32>, tensor<f32>
}
