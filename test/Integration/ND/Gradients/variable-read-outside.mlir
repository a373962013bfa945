// RUN: piton-run %s --expect=f32=3
// Neither the read before the tape nor the assignment after it counts.

nd.variable @w = dense<3.0> : tensor<f32>

func.func @main() -> tensor<f32> {
  %before = nd.read {variable = @w} : () -> tensor<f32>
  %tape, %y = nd.tape ({
    %w = nd.read {variable = @w} : () -> tensor<f32>
    %r = nd.multiply %before, %w : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  nd.assign %y {variable = @w} : (tensor<f32>) -> ()
  %dw = nd.gradient %tape, %y {variables = [@w]} : (!nd.tape, tensor<f32>) -> tensor<f32>
  return %dw : tensor<f32>
}
