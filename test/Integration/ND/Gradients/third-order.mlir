// RUN: piton-run %s --input=f32=3 --expect=f32=108 --expect=f32=108 --expect=f32=72
// The derivatives of x⁴ are 4x³, 12x² and 24x. The innermost tape is in a function.

func.func private @slope(%x: tensor<f32>) -> tensor<f32> {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %square = nd.square %x : (tensor<f32>) -> tensor<f32>
    %r = nd.square %square : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dx : tensor<f32>
}

func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %outer, %first, %second = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %tape, %y = nd.tape ({
      nd.watch %x : (tensor<f32>) -> ()
      %r = func.call @slope(%x) : (tensor<f32>) -> tensor<f32>
      nd.yield %r : tensor<f32>
    }) : () -> (!nd.tape, tensor<f32>)
    %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %y, %dx : tensor<f32>, tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>, tensor<f32>)
  %third = nd.gradient %outer, %second, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %first, %second, %third : tensor<f32>, tensor<f32>, tensor<f32>
}
