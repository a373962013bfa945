// RUN: piton-run %s --input=f32=3 --expect=f32=6 --expect=f32=108 --expect=f32=6 --expect=i32=1
// Three gradients come from one run of the region, whose effect happens once.

nd.variable @runs = dense<0> : tensor<i32>

func.func @main(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>, tensor<i32>) {
  %one = arith.constant dense<1> : tensor<i32>
  %tape, %y, %z = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    nd.assign_add %one {variable = @runs} : (tensor<i32>) -> ()
    %second = nd.square %x : (tensor<f32>) -> tensor<f32>
    %fourth = nd.square %second : (tensor<f32>) -> tensor<f32>
    nd.yield %second, %fourth : tensor<f32>, tensor<f32>
  }) {persistent = true} : () -> (!nd.tape, tensor<f32>, tensor<f32>)
  %dy = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  %dz = nd.gradient %tape, %z, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  %again = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  %runs = nd.read {variable = @runs} : () -> tensor<i32>
  return %dy, %dz, %again, %runs : tensor<f32>, tensor<f32>, tensor<f32>, tensor<i32>
}
