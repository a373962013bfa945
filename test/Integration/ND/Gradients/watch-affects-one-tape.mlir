// RUN: piton-run %s --input=f32=3 --input=f32=5 --expect=f32=5 --expect=f32=0 --expect=f32=0 \
// RUN:   --expect=f32=3
// The outer tape watches a and the inner one b, and neither sees the other's.

func.func @main(%a: tensor<f32>, %b: tensor<f32>)
    -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %outer, %y, %inner_da, %inner_db = nd.tape ({
    nd.watch %a : (tensor<f32>) -> ()
    %inner, %z = nd.tape ({
      nd.watch %b : (tensor<f32>) -> ()
      %r = nd.multiply %a, %b : (tensor<f32>, tensor<f32>) -> tensor<f32>
      nd.yield %r : tensor<f32>
    }) : () -> (!nd.tape, tensor<f32>)
    %dza, %dzb = nd.gradient %inner, %z, %a, %b {unconnected_gradients = "zero"}
        : (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
    nd.yield %z, %dza, %dzb : tensor<f32>, tensor<f32>, tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>)
  %da, %db = nd.gradient %outer, %y, %a, %b {unconnected_gradients = "zero"}
      : (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %da, %db, %inner_da, %inner_db : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}
