// RUN: piton-run %s --input=5xf32=0,1,3,4,5 --input=f32=1 --input=f32=3 --expect=5xf32=0,1,1,0,0 \
// RUN:   --expect=f32=1 --expect=f32=2
// At a bound the gradient goes to x. A bound gets it only from beyond.

func.func @main(%x: tensor<5xf32>, %low: tensor<f32>, %high: tensor<f32>)
    -> (tensor<5xf32>, tensor<f32>, tensor<f32>) {
  %tape, %y = nd.tape ({
    nd.watch %x, %low, %high : (tensor<5xf32>, tensor<f32>, tensor<f32>) -> ()
    %r = nd.clip_by_value %x, %low, %high
        : (tensor<5xf32>, tensor<f32>, tensor<f32>) -> tensor<5xf32>
    nd.yield %r : tensor<5xf32>
  }) : () -> (!nd.tape, tensor<5xf32>)
  %dx, %dlow, %dhigh = nd.gradient %tape, %y, %x, %low, %high
      : (!nd.tape, tensor<5xf32>, tensor<5xf32>, tensor<f32>, tensor<f32>)
      -> (tensor<5xf32>, tensor<f32>, tensor<f32>)
  return %dx, %dlow, %dhigh : tensor<5xf32>, tensor<f32>, tensor<f32>
}
