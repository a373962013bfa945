// RUN: piton-run %s --expect=f32=26 --expect=f32=5
// The loop multiplies reads of 2, 3 and 4, so the sum over the reads is 12 + 8 + 6.

nd.variable @w = dense<2.0> : tensor<f32>

func.func private @times_w(%x: tensor<f32>) -> tensor<f32> {
  %one = arith.constant dense<1.0> : tensor<f32>
  %w = nd.read {variable = @w} : () -> tensor<f32>
  nd.assign_add %one {variable = @w} : (tensor<f32>) -> ()
  %product = nd.multiply %x, %w : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %product : tensor<f32>
}

func.func @main() -> (tensor<f32>, tensor<f32>) {
  %one = arith.constant dense<1.0> : tensor<f32>
  %always = arith.constant dense<true> : tensor<i1>
  %tape, %y = nd.tape ({
    %r = nd.while_loop %one ({
    ^bb0(%s: tensor<f32>):
      nd.yield %always : tensor<i1>
    }, {
    ^bb0(%s: tensor<f32>):
      %next = func.call @times_w(%s) : (tensor<f32>) -> tensor<f32>
      nd.yield %next : tensor<f32>
    }) {maximum_iterations = 3} : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dw = nd.gradient %tape, %y {variables = [@w]} : (!nd.tape, tensor<f32>) -> tensor<f32>
  %last = nd.read {variable = @w} : () -> tensor<f32>
  return %dw, %last : tensor<f32>, tensor<f32>
}
