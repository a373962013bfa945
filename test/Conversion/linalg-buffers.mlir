// Only outputs, and tensors of unknown size, come from the heap.
//
// RUN: piton-opt %s --convert-linalg-to-piton | FileCheck %s --implicit-check-not=new_tensor

!m = tensor<64x96xf32>

// CHECK-LABEL: func @reshapes_copy_nothing(
// CHECK-NOT: {{piton.(alloc|lanes)}}
// CHECK: %[[X:.*]] = piton.address %arg0
// CHECK-NOT: {{piton.(alloc|lanes)}}
// CHECK: piton.view %[[X]][{{.*}} : memref<6144xf32>
// CHECK-NEXT: return
func.func @reshapes_copy_nothing(%x: !m) -> tensor<6144xf32> {
  %sizes = arith.constant dense<[1, -1]> : tensor<2xi32>
  %wider = nd.expand_dims %x {axis = 1} : (!m) -> tensor<64x1x96xf32>
  %row = nd.reshape %wider, %sizes : (tensor<64x1x96xf32>, tensor<2xi32>) -> tensor<1x6144xf32>
  %flat = nd.squeeze %row : (tensor<1x6144xf32>) -> tensor<6144xf32>
  return %flat : tensor<6144xf32>
}

// CHECK-LABEL: func @reshaped_output_is_written_in_place(
// CHECK-NOT: piton.alloc
// CHECK: %[[OUT:.*]] = piton.call "new_tensor"
// CHECK-NOT: piton.alloc
// CHECK: piton.view %[[OUT]][{{.*}} : memref<64x96x1xf32>
func.func @reshaped_output_is_written_in_place(%x: !m) -> tensor<64x96x1xf32> {
  %sums = nd.cumsum %x : (!m) -> !m
  %y = nd.expand_dims %sums {axis = 2} : (!m) -> tensor<64x96x1xf32>
  return %y : tensor<64x96x1xf32>
}

// CHECK-LABEL: func @static_temporary_is_planned(
// CHECK: %[[SUMS:.*]] = piton.alloc confined %c24576
// CHECK: %[[OUT:.*]] = piton.call "new_tensor"
// CHECK: piton.call "sort" {{.*}}%[[SUMS]], %[[OUT]]
// CHECK-NOT: release_tensor
// CHECK: return
func.func @static_temporary_is_planned(%x: !m) -> !m {
  %sums = nd.cumsum %x : (!m) -> !m
  %y = nd.sort %sums : (!m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @other_temporary_is_released(
// CHECK: %[[SUMS:.*]] = piton.call "new_tensor"
// CHECK: %[[OUT:.*]] = piton.call "new_tensor"
// CHECK: piton.call "sort" {{.*}}%[[SUMS]], %[[OUT]]
// CHECK: piton.call "release_tensor" [](%[[SUMS]])
// CHECK-NOT: release_tensor
// CHECK: return
func.func @other_temporary_is_released(%x: tensor<?xf32>) -> tensor<?xf32> {
  %sums = nd.cumsum %x : (tensor<?xf32>) -> tensor<?xf32>
  %y = nd.sort %sums : (tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}
