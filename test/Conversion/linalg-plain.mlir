// With `plain`, each op is a loop of its own, on one thread.
//
// RUN: piton-opt %s --convert-linalg-to-piton=plain \
// RUN:   | FileCheck %s --implicit-check-not=piton.parallel

!m = tensor<65536x96xf32>

// CHECK-LABEL: func @chain(
// CHECK: arith.addf
// CHECK-NEXT: piton.write
// CHECK: piton.lanes
// CHECK: math.exp
// CHECK-NEXT: piton.write
// CHECK: piton.lanes
// CHECK: arith.mulf
// CHECK-NEXT: piton.write
func.func @chain(%x: !m, %bias: tensor<96xf32>) -> !m {
  %sum = nd.add %x, %bias : (!m, tensor<96xf32>) -> !m
  %power = nd.exp %sum : (!m) -> !m
  %y = nd.multiply %power, %x : (!m, !m) -> !m
  return %y : !m
}
