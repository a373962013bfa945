// Each kind of core op, as `linalg` or as scalar arithmetic.
//
// RUN: piton-opt %s --convert-nd-to-linalg | FileCheck %s --implicit-check-not="nd."

// CHECK-DAG: #[[$SAME:.*]] = affine_map<(d0, d1) -> (d0, d1)>
// CHECK-DAG: #[[$SWAPPED:.*]] = affine_map<(d0, d1) -> (d1, d0)>
// CHECK-DAG: #[[$ROW:.*]] = affine_map<(d0, d1) -> (d0)>
// CHECK-DAG: #[[$LEFT:.*]] = affine_map<(d0, d1, d2) -> (d0, d2)>
// CHECK-DAG: #[[$RIGHT:.*]] = affine_map<(d0, d1, d2) -> (d2, d1)>

!m = tensor<2x3xf32>

// CHECK-LABEL: func @elementwise(
// CHECK: linalg.generic {indexing_maps = [#[[$SAME]], #[[$SAME]], #[[$SAME]]]
// CHECK-SAME: ["parallel", "parallel"]} ins(%arg0, %arg1 :
// CHECK-NEXT: ^bb0(%[[X:.*]]: f32, %[[Y:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT: arith.subf %[[X]], %[[Y]]
func.func @elementwise(%x: !m, %y: !m) -> !m {
  %r = nd.subtract %x, %y : (!m, !m) -> !m
  return %r : !m
}

// CHECK-LABEL: func @rank_0_is_scalar_arithmetic(
// CHECK-NEXT: tensor.extract
// CHECK-NEXT: tensor.extract
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: tensor.from_elements
// CHECK-NEXT: return
func.func @rank_0_is_scalar_arithmetic(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %r = nd.multiply %x, %y : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
}

// CHECK-LABEL: func @unsigned_moves_into_the_op(
// CHECK-SAME: -> tensor<4xi8>
// CHECK: arith.maxui
func.func @unsigned_moves_into_the_op(%x: tensor<4xui8>, %y: tensor<4xui8>) -> tensor<4xui8> {
  %r = nd.maximum %x, %y : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xui8>
  return %r : tensor<4xui8>
}

// CHECK-LABEL: func @transpose(
// CHECK: linalg.generic {indexing_maps = [#[[$SWAPPED]], #[[$SAME]]]
// CHECK-NEXT: ^bb0(%[[X:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT: linalg.yield %[[X]]
func.func @transpose(%x: !m) -> tensor<3x2xf32> {
  %r = nd.transpose %x : (!m) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}

// CHECK-LABEL: func @reduction(
// CHECK: %[[ZERO:.*]] = arith.constant 0.0
// CHECK: %[[START:.*]] = linalg.fill ins(%[[ZERO]] :
// CHECK: linalg.generic {indexing_maps = [#[[$SAME]], #[[$ROW]]]
// CHECK-SAME: ["parallel", "reduction"]{{.*}} outs(%[[START]] :
// CHECK: arith.addf
func.func @reduction(%x: !m) -> tensor<2xf32> {
  %r = nd.reduce_sum %x {axis = array<i64: 1>} : (!m) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CHECK-LABEL: func @matmul(
// CHECK: linalg.contract indexing_maps = [#[[$LEFT]], #[[$RIGHT]], #{{.*}}] ins(%arg0, %arg1 :
func.func @matmul(%a: !m, %b: tensor<3x5xf32>) -> tensor<2x5xf32> {
  %r = nd.matmul %a, %b : (!m, tensor<3x5xf32>) -> tensor<2x5xf32>
  return %r : tensor<2x5xf32>
}

// The indices are checked first, so the loop that uses them has no guard.
// CHECK-LABEL: func @gather(
// CHECK: piton.guard {{.*}} "bounds"
// CHECK: linalg.generic {indexing_maps = [#[[$ROW]], #[[$SAME]]]{{.*}} ins(%arg1 :
// CHECK-NOT: piton.guard
// CHECK: tensor.extract %arg0[
func.func @gather(%x: !m, %rows: tensor<5xi64>) -> tensor<5x3xf32> {
  %r = nd.gather %x, %rows : (!m, tensor<5xi64>) -> tensor<5x3xf32>
  return %r : tensor<5x3xf32>
}

// CHECK-LABEL: func @unknown_size(
// CHECK: tensor.dim %arg0
// CHECK: tensor.empty(%{{.*}}) : tensor<?xf32>
// CHECK: arith.negf
func.func @unknown_size(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = nd.negative %x : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: func @what_upstream_lacks_is_a_piton_op(
// CHECK-NEXT: = piton.scan
// CHECK-NEXT: = piton.reshape
// CHECK-NEXT: return
func.func @what_upstream_lacks_is_a_piton_op(%x: !m) -> tensor<2x3x1xf32> {
  %sums = nd.cumsum %x : (!m) -> !m
  %r = nd.expand_dims %sums {axis = 2} : (!m) -> tensor<2x3x1xf32>
  return %r : tensor<2x3x1xf32>
}
