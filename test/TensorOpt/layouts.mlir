// RUN: piton-opt %s --piton-prepare-linalg --piton-choose-layouts=remarks --verify-diagnostics | FileCheck %s

!in = tensor<1x4x7x7xf32>
!out = tensor<1x8x5x5xf32>
!padded = tensor<1x8x7x7xf32>

// The layout passes through an element-wise op and a border, and a depthwise convolution takes it on.
// CHECK-LABEL: func.func @layers
// CHECK: linalg.generic {{.*}} ins(%arg0 {{.*}} outs({{.*}} : tensor<1x7x7x4xf32>)
// CHECK: linalg.generic {{.*}} : tensor<1x7x7x4xf32>, tensor<4x3x3x8xf32>) outs({{.*}} : tensor<1x5x5x8xf32>)
// CHECK: linalg.generic {{.*}} : tensor<1x5x5x8xf32>) outs({{.*}} : tensor<1x5x5x8xf32>)
// CHECK-NEXT: ^bb0
// CHECK-NEXT: math.exp
// CHECK: piton.pad {{.*}} at [0, 1, 1, 0] {{.*}} into tensor<1x7x7x8xf32>
// CHECK: %[[LAST:.*]] = linalg.generic {{.*}} : tensor<1x7x7x8xf32>, tensor<3x3x8xf32>) outs({{.*}} : tensor<1x5x5x8xf32>)
// CHECK: %[[BACK:.*]] = linalg.generic {{.*}} ins(%[[LAST]] {{.*}} outs({{.*}} : tensor<1x8x5x5xf32>)
// CHECK: return %[[BACK]]
func.func @layers(%x: !in) -> !out {
  %w = arith.constant dense_resource<__elided__> : tensor<8x4x3x3xf32>
  %v = arith.constant dense_resource<__elided__> : tensor<8x3x3xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !out
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !out) -> !out
  // expected-remark @below {{'linalg.conv_2d_nchw_fchw' has constant filters, so its channels come last}}
  %a = linalg.conv_2d_nchw_fchw ins(%x, %w : !in, tensor<8x4x3x3xf32>) outs(%zeros : !out) -> !out
  %b = linalg.exp ins(%a : !out) outs(%empty : !out) -> !out
  %border = arith.constant dense<0.0> : !padded
  %c = tensor.insert_slice %b into %border[0, 0, 1, 1] [1, 8, 5, 5] [1, 1, 1, 1] : !out into !padded
  // expected-remark @below {{so its channels come last}}
  %y = linalg.depthwise_conv_2d_nchw_chw ins(%c, %v : !padded, tensor<8x3x3xf32>) outs(%zeros : !out) -> !out
  return %y : !out
}

// Filters that change would have to be packed at each call.
// CHECK-LABEL: func.func @changing_filters
// CHECK-NOT: tensor<1x5x5x8xf32>
func.func @changing_filters(%x: !in, %w: tensor<8x4x3x3xf32>) -> !out {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !out
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !out) -> !out
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : !in, tensor<8x4x3x3xf32>) outs(%zeros : !out) -> !out
  return %y : !out
}

// CHECK-LABEL: func.func @ahead_of_a_transpose
// CHECK: %[[POWERS:.*]] = linalg.generic {{.*}} ins(%arg0 : tensor<8x4xf32>)
// CHECK-NEXT: ^bb0
// CHECK-NEXT: math.exp
// CHECK: %[[TURNED:.*]] = linalg.generic {{.*}} ins(%[[POWERS]] : tensor<8x4xf32>)
// CHECK: linalg.generic {{.*}} ins(%arg1, %[[TURNED]] :
func.func @ahead_of_a_transpose(%k: tensor<8x4xf32>, %q: tensor<8x4xf32>) -> tensor<8x8xf32> {
  %wide = tensor.empty() : tensor<4x8xf32>
  %turned = linalg.transpose ins(%k : tensor<8x4xf32>) outs(%wide : tensor<4x8xf32>) permutation = [1, 0]
  %powers = linalg.exp ins(%turned : tensor<4x8xf32>) outs(%wide : tensor<4x8xf32>) -> tensor<4x8xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = linalg.matmul ins(%q, %powers : tensor<8x4xf32>, tensor<4x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}
