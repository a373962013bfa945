// RUN: piton-run %s --input=f32=3 --expect=f32=3
// Inside the function, a and b are two values, whatever the caller passes.

func.func private @slope(%a: tensor<f32>, %b: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %a : (tensor<f32>) -> ()
    %r = nd.multiply %a, %b : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %da = nd.gradient %tape, %y, %a : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %da : tensor<f32>
}

func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %d = func.call @slope(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %d : tensor<f32>
}
