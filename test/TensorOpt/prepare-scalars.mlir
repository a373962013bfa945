// A splat, and a tensor of one element, are read once, ahead of the op.
//
// RUN: piton-opt %s --piton-prepare-linalg | FileCheck %s

!v = tensor<8xf32>

// CHECK-LABEL: func @splat(
// CHECK: %[[TWO:.*]] = arith.constant 2.0{{.*}} : f32
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<8xf32>)
// CHECK: arith.mulf %{{.*}}, %[[TWO]]
func.func @splat(%x: !v) -> !v {
  %twos = arith.constant dense<2.0> : !v
  %empty = tensor.empty() : !v
  %y = linalg.mul ins(%x, %twos : !v, !v) outs(%empty : !v) -> !v
  return %y : !v
}

// CHECK-LABEL: func @one_element(
// CHECK: %[[X:.*]] = tensor.extract %arg0[]
// CHECK: linalg.generic {{.*}}]} outs(
// CHECK: linalg.yield %[[X]]
func.func @one_element(%x: tensor<f32>) -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.broadcast ins(%x : tensor<f32>) outs(%empty : !v) dimensions = [0]
  return %y : !v
}
