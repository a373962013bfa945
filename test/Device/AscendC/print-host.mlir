// RUN: piton-compile %s --emit=ascendc | FileCheck %s
// A tensor program gets kernels first, and a comment says how they are launched.

// CHECK: extern "C" __global__ __aicore__ void [[KERNEL:[a-z_0-9]+]](
// CHECK: Exp(
// CHECK: // The host runs these kernels as follows.
// CHECK: // func.func @powers(
// CHECK: // {{.*}}nd.launch {{.*}}@[[KERNEL]]
func.func @powers(%x: tensor<1000xf32>) -> tensor<1000xf32> {
  %y = nd.exp %x : (tensor<1000xf32>) -> tensor<1000xf32>
  return %y : tensor<1000xf32>
}
