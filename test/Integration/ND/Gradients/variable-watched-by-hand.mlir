// RUN: piton-run %s --expect=f32=15 --expect=f32=0
// Only the read after the watch counts, though the variable is not trainable.

nd.variable @frozen = dense<3.0> : tensor<f32> {trainable = false}
nd.variable @ignored = dense<5.0> : tensor<f32>

func.func @main() -> (tensor<f32>, tensor<f32>) {
  %tape, %y = nd.tape ({
    %early = nd.read {variable = @frozen} : () -> tensor<f32>
    nd.watch {variables = [@frozen]} : () -> ()
    %late = nd.read {variable = @frozen} : () -> tensor<f32>
    %other = nd.read {variable = @ignored} : () -> tensor<f32>
    %both = nd.multiply %early, %late : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %r = nd.multiply %both, %other : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) {watch_accessed_variables = false} : () -> (!nd.tape, tensor<f32>)
  %dfrozen, %dignored = nd.gradient %tape, %y
      {variables = [@frozen, @ignored], unconnected_gradients = "zero"}
      : (!nd.tape, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %dfrozen, %dignored : tensor<f32>, tensor<f32>
}
