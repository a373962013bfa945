// The border of a padded tensor becomes a filled slice for each side that has one.
// RUN: piton-opt %s --lt-admit-tensors | FileCheck %s --implicit-check-not=piton.pad

// CHECK: %[[TOP:.*]] = linalg.fill {{.*}} -> tensor<1x8xf32>
// CHECK: %[[ONE:.*]] = tensor.insert_slice %[[TOP]] into %{{.*}}[%c0{{.*}}, %c0{{.*}}] [1, 8]
// CHECK: %[[RIGHT:.*]] = linalg.fill {{.*}} -> tensor<4x2xf32>
// CHECK: %[[TWO:.*]] = tensor.insert_slice %[[RIGHT]] into %[[ONE]][%c1{{.*}}, %c6{{.*}}] [4, 2]
// CHECK: %[[ALL:.*]] = tensor.insert_slice %arg0 into %[[TWO]][%c1{{.*}}, %c0{{.*}}] [4, 6]
// CHECK: return %[[ALL]]
func.func @f(%x: tensor<4x6xf32>) -> tensor<5x8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<5x8xf32>
  %y = piton.pad %x at [1, 0] with %zero into %empty : tensor<4x6xf32>, f32 into tensor<5x8xf32>
  return %y : tensor<5x8xf32>
}
