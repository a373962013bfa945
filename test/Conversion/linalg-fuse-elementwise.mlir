// Element-wise ops, and the views between them, become one loop.
//
// The tensors are over 10 MB, so a kernel is a `piton.parallel`, and a full-size temporary would be
// one more `new_tensor`, or a `piton.alloc` whose size has eight digits.
//
// RUN: piton-opt %s --convert-linalg-to-piton | FileCheck %s --implicit-check-not=piton.parallel \
// RUN:   --implicit-check-not=new_tensor --implicit-check-not='piton.alloc {{.*c[0-9]{8}.*}}' \
// RUN:   --implicit-check-not=math.exp

!m = tensor<65536x96xf32>

// CHECK-LABEL: func @chain(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: piton.lanes
// CHECK-NOT: piton.write
// CHECK: arith.addf
// CHECK-NEXT: math.exp
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: piton.write
// CHECK-NOT: piton.lanes
func.func @chain(%x: !m, %bias: tensor<96xf32>) -> !m {
  %sum = nd.add %x, %bias : (!m, tensor<96xf32>) -> !m
  %power = nd.exp %sum : (!m) -> !m
  %y = nd.multiply %power, %x : (!m, !m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @two_outputs(
// CHECK: new_tensor
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: piton.lanes
// CHECK-NOT: piton.lanes
// CHECK: math.exp
// CHECK-NOT: piton.lanes
// CHECK: piton.write
// CHECK-NEXT: piton.write
// CHECK-NOT: piton.lanes
func.func @two_outputs(%x: !m) -> (!m, !m) {
  %power = nd.exp %x : (!m) -> !m
  %sum = nd.add %power, %x : (!m, !m) -> !m
  %product = nd.multiply %power, %x : (!m, !m) -> !m
  return %sum, %product : !m, !m
}

// CHECK-LABEL: func @through_a_slice(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: %[[POWER:.*]] = math.exp
// CHECK-NEXT: arith.negf %[[POWER]]
func.func @through_a_slice(%x: !m) -> tensor<32768x95xf32> {
  %power = nd.exp %x : (!m) -> !m
  %part = nd.strided_slice %power {index = "::2, 1:"} : (!m) -> tensor<32768x95xf32>
  %y = nd.negative %part : (tensor<32768x95xf32>) -> tensor<32768x95xf32>
  return %y : tensor<32768x95xf32>
}

// CHECK-LABEL: func @through_a_transpose(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: %[[POWER:.*]] = math.exp
// CHECK-NEXT: arith.negf %[[POWER]]
func.func @through_a_transpose(%x: !m) -> tensor<96x65536xf32> {
  %power = nd.exp %x : (!m) -> !m
  %turned = nd.transpose %power : (!m) -> tensor<96x65536xf32>
  %y = nd.negative %turned : (tensor<96x65536xf32>) -> tensor<96x65536xf32>
  return %y : tensor<96x65536xf32>
}

// CHECK-LABEL: func @through_a_reshape(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: %[[POWER:.*]] = math.exp
// CHECK-NEXT: arith.negf %[[POWER]]
func.func @through_a_reshape(%x: !m) -> tensor<131072x48xf32> {
  %sizes = arith.constant dense<[131072, 48]> : tensor<2xi32>
  %power = nd.exp %x : (!m) -> !m
  %seen = nd.reshape %power, %sizes : (!m, tensor<2xi32>) -> tensor<131072x48xf32>
  %y = nd.negative %seen : (tensor<131072x48xf32>) -> tensor<131072x48xf32>
  return %y : tensor<131072x48xf32>
}
