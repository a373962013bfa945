// Common groups of `nd` ops each become one kernel.
//
// RUN: piton-opt %s --convert-nd-to-linalg --piton-prepare-linalg --piton-form-kernels \
// RUN:   | FileCheck %s --implicit-check-not=piton.dispatch

!m = tensor<4096x96xf32>
!c = tensor<4096x1xf32>
!v = tensor<96xf32>

// CHECK-LABEL: func @softmax_of_any_rows(
// CHECK: piton.dispatch
func.func @softmax_of_any_rows(%x: tensor<?x96xf32>) -> tensor<?x96xf32> {
  %y = nd.softmax %x : (tensor<?x96xf32>)
  return %y : tensor<?x96xf32>
}

// CHECK-LABEL: func @layer_norm(
// CHECK: piton.dispatch
func.func @layer_norm(%x: !m, %gain: !v, %epsilon: tensor<f32>) -> !m {
  %mean = nd.reduce_mean %x {axis = array<i64: 1>, keepdims = true} : (!m)
  %centred = nd.subtract %x, %mean : (!m, !c)
  %squares = nd.square %centred : (!m)
  %variance = nd.reduce_mean %squares {axis = array<i64: 1>, keepdims = true} : (!m)
  %positive = nd.add %variance, %epsilon : (!c, tensor<f32>)
  %scale = nd.rsqrt %positive : (!c)
  %normal = nd.multiply %centred, %scale : (!m, !c)
  %y = nd.multiply %normal, %gain : (!m, !v)
  return %y : !m
}

// CHECK-LABEL: func @dense_layer(
// CHECK: piton.dispatch
func.func @dense_layer(%x: !m, %w: tensor<96x96xf32>, %bias: !v) -> !m {
  %product = nd.matmul %x, %w : (!m, tensor<96x96xf32>)
  %sum = nd.add %product, %bias : (!m, !v)
  %y = nd.tanh %sum : (!m)
  return %y : !m
}

// CHECK-LABEL: func @through_views(
// CHECK: piton.dispatch
func.func @through_views(%x: !m) -> tensor<95x2048x1xf32> {
  %power = nd.exp %x : (!m)
  %part = nd.strided_slice %power {index = "::2, 1:"} : (!m)
  %turned = nd.transpose %part : (tensor<2048x95xf32>)
  %deeper = nd.expand_dims %turned {axis = 2} : (tensor<95x2048xf32>)
  %y = nd.negative %deeper : (tensor<95x2048x1xf32>)
  return %y : tensor<95x2048x1xf32>
}

// CHECK-LABEL: func @reshapes_need_none(
func.func @reshapes_need_none(%x: !m) -> tensor<393216xf32> {
  %sizes = arith.constant dense<[1, -1]> : tensor<2xi32>
  %row = nd.reshape %x, %sizes : (!m, tensor<2xi32>) -> tensor<1x393216xf32>
  %flat = nd.squeeze %row : (tensor<1x393216xf32>)
  return %flat : tensor<393216xf32>
}
