// RUN: piton-run %s --input=f32=3 --expect=f32=5 --expect=f32=9 --expect=f32=1 --expect=f32=84
// With a = x², b = x² and y = a (b - 4): equal results are distinct sources, a source's
// gradient flows on to x, and the target is connected to itself.

func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) {
  %four = arith.constant dense<4.0> : tensor<f32>
  %tape, %y, %first, %second = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %a = nd.square %x : (tensor<f32>) -> tensor<f32>
    %b = nd.square %x : (tensor<f32>) -> tensor<f32>
    %less = nd.subtract %b, %four : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %r = nd.multiply %a, %less : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r, %a, %b : tensor<f32>, tensor<f32>, tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>)
  %da, %db, %dy, %dx = nd.gradient %tape, %y, %first, %second, %y, %x
      : (!nd.tape, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>)
      -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>)
  return %da, %db, %dy, %dx : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
}
