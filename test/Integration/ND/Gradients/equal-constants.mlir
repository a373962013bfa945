// RUN: piton-run %s --expect=f32=2 --expect=f32=2
// RUN: piton-run %s --expect=f32=2 --expect=f32=2 -O0
// x and c are equal, but only x is watched. Merging them would make the slope of x * c 4.

func.func @main() -> (tensor<f32>, tensor<f32>) {
  %x = arith.constant dense<2.0> : tensor<f32>
  %c = arith.constant dense<2.0> : tensor<f32>
  %tape, %y, %z = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %same = arith.constant dense<2.0> : tensor<f32>
    %outer = nd.multiply %x, %c : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %inner = nd.multiply %x, %same : (tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %outer, %inner : tensor<f32>, tensor<f32>
  }) {persistent = true} : () -> (!nd.tape, tensor<f32>, tensor<f32>)
  %dy = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  %dz = nd.gradient %tape, %z, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return %dy, %dz : tensor<f32>, tensor<f32>
}
