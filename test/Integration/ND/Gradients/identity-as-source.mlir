// RUN: piton-run %s --input=f32=3 --expect=f32=3 --expect=f32=6
// The copy is a value of its own: the direct use of x does not count towards it.

func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %tape, %y, %source = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %copy = nd.identity %x : (tensor<f32>) -> tensor<f32>
    %r = nd.multiply %x, %copy : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r, %copy : tensor<f32>, tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>, tensor<f32>)
  %dcopy, %dx = nd.gradient %tape, %y, %source, %x
      : (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %dcopy, %dx : tensor<f32>, tensor<f32>
}
