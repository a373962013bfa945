// Reductions along a row, and the ops around them, become one kernel.
//
// The tensors are over 10 MB, so a kernel is a `piton.parallel`, and a full-size temporary would be
// one more `new_tensor`, or a `piton.alloc` whose size has eight digits.
//
// RUN: piton-opt %s --convert-linalg-to-piton | FileCheck %s --implicit-check-not=piton.parallel \
// RUN:   --implicit-check-not=new_tensor --implicit-check-not='piton.alloc {{.*c[0-9]{8}.*}}'

!m = tensor<65536x96xf32>
!c = tensor<65536x1xf32>

// CHECK-LABEL: func @softmax_op(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: reduce ["max
// CHECK: reduce ["add"]
func.func @softmax_op(%x: !m) -> !m {
  %y = nd.softmax %x : (!m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @softmax_from_primitives(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: reduce ["max
// CHECK: reduce ["add"]
func.func @softmax_from_primitives(%x: !m) -> !m {
  %peak = nd.reduce_max %x {axis = array<i64: 1>, keepdims = true} : (!m) -> !c
  %shifted = nd.subtract %x, %peak : (!m, !c) -> !m
  %power = nd.exp %shifted : (!m) -> !m
  %total = nd.reduce_sum %power {axis = array<i64: 1>, keepdims = true} : (!m) -> !c
  %y = nd.realdiv %power, %total : (!m, !c) -> !m
  return %y : !m
}

// CHECK-LABEL: func @unknown_row_count(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: reduce ["max
// CHECK: reduce ["add"]
func.func @unknown_row_count(%x: tensor<?x96xf32>) -> tensor<?x96xf32> {
  %y = nd.softmax %x : (tensor<?x96xf32>) -> tensor<?x96xf32>
  return %y : tensor<?x96xf32>
}

// CHECK-LABEL: func @layer_norm(
// CHECK: new_tensor
// CHECK: piton.parallel
// CHECK: reduce ["add"]
// CHECK: reduce ["add"]
func.func @layer_norm(%x: !m, %gain: tensor<96xf32>, %epsilon: tensor<f32>) -> !m {
  %mean = nd.reduce_mean %x {axis = array<i64: 1>, keepdims = true} : (!m) -> !c
  %centred = nd.subtract %x, %mean : (!m, !c) -> !m
  %squares = nd.square %centred : (!m) -> !m
  %variance = nd.reduce_mean %squares {axis = array<i64: 1>, keepdims = true} : (!m) -> !c
  %positive = nd.add %variance, %epsilon : (!c, tensor<f32>) -> !c
  %scale = nd.rsqrt %positive : (!c) -> !c
  %normal = nd.multiply %centred, %scale : (!m, !c) -> !m
  %y = nd.multiply %normal, %gain : (!m, tensor<96xf32>) -> !m
  return %y : !m
}
