// On tensors, only `linalg.generic` and `linalg.fill` stay. On memrefs, `linalg` becomes loops.
//
// RUN: piton-opt %s --piton-expand-upstream | FileCheck %s

!v = tensor<8xf32>
!m = tensor<2x4xf32>

// CHECK-LABEL: func @named(
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: linalg.generic {{.*}} iterator_types = ["reduction"]
func.func @named(%x: !v, %zero: f32, %out: tensor<f32>) -> tensor<f32> {
  %start = linalg.fill ins(%zero : f32) outs(%out : tensor<f32>) -> tensor<f32>
  %y = linalg.dot ins(%x, %x : !v, !v) outs(%start : tensor<f32>) -> tensor<f32>
  return %y : tensor<f32>
}

// CHECK-LABEL: func @index_that_is_not_linear(
// CHECK: linalg.index 0
// CHECK: %[[READ:.*]] = tensor.extract %arg0[
// CHECK-NEXT: linalg.yield %[[READ]]
func.func @index_that_is_not_linear(%x: !v) -> !v {
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 3)>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]} ins(%x : !v) outs(%x : !v) {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> !v
  return %y : !v
}

// CHECK-LABEL: func @pack(
// CHECK: linalg.generic {{.*}} outs(%arg1 :
// CHECK: tensor.extract %arg0[
func.func @pack(%x: !v, %out: !m) -> !m {
  %y = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %out : !v -> !m
  return %y : !m
}

// CHECK-LABEL: func @softmax(
// CHECK-NEXT: nd.softmax %arg0 {axis = 0
func.func @softmax(%x: !m) -> !m {
  %y = linalg.softmax dimension(0) ins(%x : !m) outs(%x : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @memrefs(
// CHECK: piton.guard {{.*}} "shape"
// CHECK: scf.for
// CHECK: memref.load %arg0
// CHECK: memref.store {{.*}}, %arg1
func.func @memrefs(%x: memref<?xf32>, %y: memref<?xf32>) {
  linalg.copy ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
  return
}
