// RUN: piton-run %s --input=f32=3 --expect=f32=0 --expect=f32=0
// A chain in any branch connects, even where the predicate is a constant.

nd.variable @w = dense<2.0> : tensor<f32>

func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %never = arith.constant dense<false> : tensor<i1>
  %one = arith.constant dense<1.0> : tensor<f32>
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.cond %never ({
      %w = nd.read {variable = @w} : () -> tensor<f32>
      %product = nd.multiply %w, %x : (tensor<f32>, tensor<f32>) -> tensor<f32>
      nd.yield %product : tensor<f32>
    }, {
      nd.yield %one : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx, %dw = nd.gradient %tape, %y, %x {variables = [@w]}
      : (!nd.tape, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %dx, %dw : tensor<f32>, tensor<f32>
}
