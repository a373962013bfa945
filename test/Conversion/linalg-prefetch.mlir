// A map with a long body prefetches the large inputs that stream past it, and no others.
//
// RUN: piton-opt %s --convert-linalg-to-piton | FileCheck %s --implicit-check-not=piton.prefetch

!m = tensor<?x96xf32>

// CHECK-LABEL: func @all_but_the_bias(
// CHECK: piton.lanes
// CHECK: piton.prefetch {{.*}} stride 4
// CHECK: math.erf
func.func @all_but_the_bias(%x: !m, %bias: tensor<?xf32>) -> !m {
  %sum = nd.add %x, %bias : (!m, tensor<?xf32>) -> !m
  %y = nd.erf %sum : (!m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @short_body(
// CHECK: arith.mulf
func.func @short_body(%x: !m) -> !m {
  %y = nd.multiply %x, %x : (!m, !m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @small_input(
// CHECK: math.erf
func.func @small_input(%x: tensor<1024xf32>) -> tensor<1024xf32> {
  %y = nd.erf %x : (tensor<1024xf32>) -> tensor<1024xf32>
  return %y : tensor<1024xf32>
}
