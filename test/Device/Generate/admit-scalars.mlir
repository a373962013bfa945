// Arithmetic on a tensor's element moves into an op that becomes a kernel.
// RUN: piton-opt %s --lt-admit-tensors | FileCheck %s --implicit-check-not=tensor.from_elements

// CHECK-NOT: arith.divf
// CHECK: %[[RESULT:.*]] = linalg.generic
// CHECK:   %[[SUM:.*]] = tensor.extract %arg0[]
// CHECK:   %[[MEAN:.*]] = arith.divf %[[SUM]], %arg1
// CHECK:   linalg.yield %[[MEAN]]
// CHECK: return %[[RESULT]]
func.func @f(%total: tensor<f32>, %count: f32) -> tensor<f32> {
  %sum = tensor.extract %total[] : tensor<f32>
  %mean = arith.divf %sum, %count : f32
  %y = tensor.from_elements %mean : tensor<f32>
  return %y : tensor<f32>
}
