// Static sizes propagate through `?`, arithmetic on shapes folds, and only `?` needs guards.
//
// RUN: piton-opt %s --nd-decompose | FileCheck %s --implicit-check-not='piton.guard %'

!any = tensor<?x?xf32>

// CHECK-LABEL: func @static_sizes_propagate(
// CHECK-NEXT: nd.core.matmul %arg0, %arg1{{.*}} -> tensor<2x5xf32>
// CHECK-NEXT: nd.exp {{.*}} -> tensor<2x5xf32>
// CHECK-NEXT: nd.core.transpose
// CHECK-NEXT: return
func.func @static_sizes_propagate(%a: tensor<2x3xf32>, %b: tensor<3x5xf32>) -> tensor<5x2xf32> {
  %vague = nd.identity %a : (tensor<2x3xf32>) -> !any
  %product = nd.matmul %vague, %b : (!any, tensor<3x5xf32>) -> !any
  %grown = nd.exp %product : (!any) -> !any
  %turned = nd.transpose %grown : (!any) -> tensor<5x2xf32>
  return %turned : tensor<5x2xf32>
}

// CHECK-LABEL: func @shape_arithmetic_folds(
// CHECK-NEXT: piton.reshape %arg0 : tensor<4x6xf32> -> tensor<8x3xf32>
// CHECK-NEXT: return
func.func @shape_arithmetic_folds(%x: tensor<4x6xf32>) -> tensor<8x3xf32> {
  %factors = arith.constant dense<[4, 1]> : tensor<2xi32>
  %two = arith.constant dense<2> : tensor<i32>
  %shape = nd.shape %x : (tensor<4x6xf32>) -> tensor<2xi32>
  %halves = nd.floordiv %shape, %two : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  %sizes = nd.multiply %halves, %factors : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %y = nd.reshape %x, %sizes : (tensor<4x6xf32>, tensor<2xi32>) -> tensor<8x3xf32>
  return %y : tensor<8x3xf32>
}

// CHECK-LABEL: func @static_broadcast(
// CHECK-NEXT: %[[ROWS:.*]] = nd.core.broadcast %arg1 stretched [] : tensor<3xf32> -> tensor<2x3xf32>
// CHECK-NEXT: nd.add %arg0, %[[ROWS]]
func.func @static_broadcast(%x: tensor<2x3xf32>, %row: tensor<3xf32>) -> tensor<2x3xf32> {
  %y = nd.add %x, %row : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

// CHECK-LABEL: func @only_the_unknown_axis_is_guarded(
// CHECK: piton.guard {{.*}} "shape" "has the shapes [{0}, 3] and [2, 3], which differ on axis 0"
// CHECK: nd.add {{.*}} -> tensor<2x3xf32>
func.func @only_the_unknown_axis_is_guarded(%a: tensor<?x3xf32>, %b: tensor<2x3xf32>) -> !any {
  %y = nd.add_n %a, %b : (tensor<?x3xf32>, tensor<2x3xf32>) -> !any
  return %y : !any
}

// CHECK-LABEL: func @sizes_from_one_tensor_need_no_guard(
// CHECK-NEXT: %[[E:.*]] = nd.exp %arg0
// CHECK-NEXT: nd.add %[[E]], %arg0
// CHECK-NEXT: return
func.func @sizes_from_one_tensor_need_no_guard(%x: !any) -> !any {
  %e = nd.exp %x : (!any) -> !any
  %y = nd.add %e, %x : (!any, !any) -> !any
  return %y : !any
}

// CHECK-LABEL: func @a_written_size_is_guarded(
// CHECK: piton.guard {{.*}} "gives the shape [{0}], but the result is written as 'tensor<4xf32>'
func.func @a_written_size_is_guarded(%x: tensor<?xf32>) -> tensor<4xf32> {
  %y = nd.identity %x : (tensor<?xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}
