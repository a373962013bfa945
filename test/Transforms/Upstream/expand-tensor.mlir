// The ops of `tensor` come down to slices and `linalg.generic`, and their scalars to `arith`.
//
// RUN: piton-opt %s --piton-expand-upstream | FileCheck %s --implicit-check-not=ml_program

!v = tensor<4xf32>

ml_program.global private mutable @unused_seed(dense<0> : tensor<i64>) : tensor<i64>

// CHECK-LABEL: func @pad(
// CHECK: %[[PADDING:.*]] = linalg.generic
// CHECK: linalg.yield %arg1
// CHECK: tensor.insert_slice %arg0 into %[[PADDING]]
func.func @pad(%x: !v, %zero: f32) -> tensor<7xf32> {
  %y = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : !v to tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: func @concat(
// CHECK-NEXT: nd.concat %arg0, %arg0
func.func @concat(%x: !v) -> tensor<8xf32> {
  %y = tensor.concat dim(0) %x, %x : (!v, !v) -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: func @arith_on_tensors(
// CHECK: linalg.generic {{.*}} ins(%arg0, %arg0 :
// CHECK: arith.cmpf olt, {{.*}} : f32
func.func @arith_on_tensors(%x: !v) -> tensor<4xi1> {
  %y = arith.cmpf olt, %x, %x : !v
  return %y : tensor<4xi1>
}

// CHECK-LABEL: func @tensor_of_index(%arg0: tensor<4xi64>, %arg1: index) -> index
// CHECK-NEXT: %[[ELEMENT:.*]] = tensor.extract
// CHECK-NEXT: arith.index_cast %[[ELEMENT]] : i64 to index
func.func @tensor_of_index(%x: tensor<4xindex>, %i: index) -> index {
  %y = tensor.extract %x[%i] : tensor<4xindex>
  return %y : index
}

// CHECK-LABEL: func @scalars(
// CHECK: arith.addi %arg0
// CHECK: arith.maxsi %arg0
func.func @scalars(%i: index) -> index {
  %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
  %y = index.maxs %i, %next
  return %y : index
}

// CHECK-LABEL: func @small_resource(
// CHECK-NEXT: arith.constant dense<[1, 2]>
func.func @small_resource() -> tensor<2xi8> {
  %y = arith.constant dense_resource<pair> : tensor<2xi8>
  return %y : tensor<2xi8>
}

{-# dialect_resources: {builtin: {pair: "0x010000000102"}} #-}
