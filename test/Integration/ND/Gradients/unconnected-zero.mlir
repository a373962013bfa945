// RUN: piton-run %s --input=f32=3 --input=2x3xf32=1 --expect=f32=6 --expect=2x3xf32=0 \
// RUN:   --expect=2xf32=0
// An unconnected source or variable gets zeros of its own shape.

nd.variable @unread = dense<1.0> : tensor<2xf32>

func.func @main(%x: tensor<f32>, %unused: tensor<?x?xf32>)
    -> (tensor<f32>, tensor<?x?xf32>, tensor<2xf32>) {
  %tape, %y = nd.tape ({
    nd.watch %x, %unused : (tensor<f32>, tensor<?x?xf32>) -> ()
    %r = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx, %dunused, %dunread = nd.gradient %tape, %y, %x, %unused
      {variables = [@unread], unconnected_gradients = "zero"}
      : (!nd.tape, tensor<f32>, tensor<f32>, tensor<?x?xf32>)
      -> (tensor<f32>, tensor<?x?xf32>, tensor<2xf32>)
  return %dx, %dunused, %dunread : tensor<f32>, tensor<?x?xf32>, tensor<2xf32>
}
