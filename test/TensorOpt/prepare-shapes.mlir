// Reshapes and casts become `piton.reshape`, and a size no longer needs its tensor.
//
// RUN: piton-opt %s --piton-prepare-linalg | FileCheck %s

// CHECK-LABEL: func @collapse(
// CHECK: %[[COUNT:.*]] = arith.muli
// CHECK: piton.reshape %arg0 sizes(%[[COUNT]]) : tensor<?x4xf32> -> tensor<?xf32>
func.func @collapse(%x: tensor<?x4xf32>) -> tensor<?xf32> {
  %y = tensor.collapse_shape %x [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func @expand(
// CHECK: %[[ROWS:.*]] = arith.index_cast %arg1
// CHECK: piton.reshape %arg0 sizes(%[[ROWS]]) : tensor<?xf32> -> tensor<?x4xf32>
func.func @expand(%x: tensor<?xf32>, %n: index) -> tensor<?x4xf32> {
  %y = tensor.expand_shape %x [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// CHECK-LABEL: func @cast(
// CHECK: %[[SIX:.*]] = arith.constant 6 : i64
// CHECK: piton.reshape %arg0 sizes(%[[SIX]]) : tensor<6xf32> -> tensor<?xf32>
func.func @cast(%x: tensor<6xf32>) -> tensor<?xf32> {
  %y = tensor.cast %x : tensor<6xf32> to tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func @size_of_a_result(
// CHECK-NOT: tensor.dim
// CHECK: return
func.func @size_of_a_result(%x: tensor<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?xf32>
  %y = linalg.exp ins(%x : tensor<?xf32>) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %y, %c0 : tensor<?xf32>
  return %size : index
}
