// RUN: piton-run %s --input=f32=3 --expect=f32=3 --expect=f32=0
// An identity outside the tape is not recorded, so its result is a constant to the tape.

func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %copy = nd.identity %x : (tensor<f32>) -> tensor<f32>
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.multiply %x, %copy : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) {persistent = true} : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  %dcopy = nd.gradient %tape, %y, %copy {unconnected_gradients = "zero"}
      : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx, %dcopy : tensor<f32>, tensor<f32>
}
