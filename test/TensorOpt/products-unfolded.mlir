// RUN: piton-opt %s --piton-set-target=triple=aarch64-linux-gnu --piton-prepare-linalg --piton-form-products | FileCheck %s

// The filters are the left factor as they lie, and the result keeps its layout.
// CHECK-LABEL: func.func @channels_first
// CHECK: %[[FILTERS:.*]] = piton.reshape %arg1 : tensor<8x4x3x3xf32> -> tensor<8x36xf32>
// CHECK: %[[WINDOWS:.*]] = linalg.generic {{.*}} ins(%arg0 {{.*}} outs({{.*}} : tensor<2x4x3x3x5x5xf32>)
// CHECK: %[[COLUMNS:.*]] = piton.reshape %[[WINDOWS]] {{.*}} -> tensor<2x36x25xf32>
// CHECK: %[[PRODUCT:.*]] = linalg.generic {{.*}} ins(%[[FILTERS]], %[[COLUMNS]] :
// CHECK: piton.reshape %[[PRODUCT]] : tensor<2x8x25xf32> -> tensor<2x8x5x5xf32>
func.func @channels_first(%x: tensor<2x4x7x7xf32>, %w: tensor<8x4x3x3xf32>) -> tensor<2x8x5x5xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x8x5x5xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x8x5x5xf32>) -> tensor<2x8x5x5xf32>
  %y = linalg.conv_2d_nchw_fchw ins(%x, %w : tensor<2x4x7x7xf32>, tensor<8x4x3x3xf32>)
      outs(%zeros : tensor<2x8x5x5xf32>) -> tensor<2x8x5x5xf32>
  return %y : tensor<2x8x5x5xf32>
}

// Conversions of a factor's elements happen once, ahead of the product.
// CHECK-LABEL: func.func @widening
// CHECK: arith.extsi
// CHECK: linalg.yield
// CHECK: arith.extsi
// CHECK: linalg.generic {{.*}} : tensor<8x8xi32>, tensor<8x8xi32>)
// CHECK-NOT: arith.extsi
func.func @widening(%x: tensor<8x8xi8>, %w: tensor<8x8xi8>) -> tensor<8x8xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<8x8xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<8x8xi32>) -> tensor<8x8xi32>
  %y = linalg.matmul ins(%x, %w : tensor<8x8xi8>, tensor<8x8xi8>) outs(%zeros : tensor<8x8xi32>) -> tensor<8x8xi32>
  return %y : tensor<8x8xi32>
}

// No axis of the result belongs to the filters alone.
// CHECK-LABEL: func.func @depthwise
// CHECK-NOT: piton.reshape
func.func @depthwise(%x: tensor<1x8x7x7xf32>, %w: tensor<8x3x3xf32>) -> tensor<1x8x5x5xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x8x5x5xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x8x5x5xf32>) -> tensor<1x8x5x5xf32>
  %y = linalg.depthwise_conv_2d_nchw_chw ins(%x, %w : tensor<1x8x7x7xf32>, tensor<8x3x3xf32>)
      outs(%zeros : tensor<1x8x5x5xf32>) -> tensor<1x8x5x5xf32>
  return %y : tensor<1x8x5x5xf32>
}
