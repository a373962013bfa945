// RUN: piton-opt %s --piton-prepare-linalg --piton-form-products | FileCheck %s

// The transform takes the place of the border.
// CHECK-LABEL: func.func @large_image
// CHECK-NOT: piton.pad
// CHECK: %[[V:.*]] = piton.winograd input %arg0 tile 4 padding [1, 1] {{.*}} -> tensor<36x1x4x4x128xf32>
// CHECK: %[[U:.*]] = piton.winograd filter {{.*}} -> tensor<36x128x128xf32>
// CHECK: %[[M:.*]] = linalg.generic {{.*}} ins(%[[V]], %[[U]] :
// CHECK: piton.winograd output %[[M]] tile 4 {{.*}} -> tensor<1x14x14x128xf32>
func.func @large_image(%x: tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<3x3x128x128xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x14x14x128xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32>
  %room = tensor.empty() : tensor<1x16x16x128xf32>
  %padded = piton.pad %x at [0, 1, 1, 0] with %zero into %room : tensor<1x14x14x128xf32>, f32 into tensor<1x16x16x128xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<1x16x16x128xf32>, tensor<3x3x128x128xf32>)
      outs(%zeros : tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32>
  return %y : tensor<1x14x14x128xf32>
}

// With four squares, the product would wait for its larger weights.
// CHECK-LABEL: func.func @small_image
// CHECK: piton.winograd input %arg0 tile 2
func.func @small_image(%x: tensor<1x7x7x512xf32>) -> tensor<1x7x7x512xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<3x3x512x512xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x7x7x512xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x7x7x512xf32>) -> tensor<1x7x7x512xf32>
  %room = tensor.empty() : tensor<1x9x9x512xf32>
  %padded = piton.pad %x at [0, 1, 1, 0] with %zero into %room : tensor<1x7x7x512xf32>, f32 into tensor<1x9x9x512xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<1x9x9x512xf32>, tensor<3x3x512x512xf32>)
      outs(%zeros : tensor<1x7x7x512xf32>) -> tensor<1x7x7x512xf32>
  return %y : tensor<1x7x7x512xf32>
}

// CHECK-LABEL: func.func @few_channels
// CHECK-NOT: piton.winograd
func.func @few_channels(%x: tensor<1x14x14x8xf32>) -> tensor<1x14x14x8xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<3x3x8x8xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x14x14x8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x14x14x8xf32>) -> tensor<1x14x14x8xf32>
  %room = tensor.empty() : tensor<1x16x16x8xf32>
  %padded = piton.pad %x at [0, 1, 1, 0] with %zero into %room : tensor<1x14x14x8xf32>, f32 into tensor<1x16x16x8xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<1x16x16x8xf32>, tensor<3x3x8x8xf32>)
      outs(%zeros : tensor<1x14x14x8xf32>) -> tensor<1x14x14x8xf32>
  return %y : tensor<1x14x14x8xf32>
}

// Its windows are read in place.
// CHECK-LABEL: func.func @changing_filters
// CHECK: %[[PADDED:.*]] = piton.pad
// CHECK-NEXT: linalg.generic {{.*}} ins(%[[PADDED]], %arg1 :
func.func @changing_filters(%x: tensor<1x14x14x128xf32>, %w: tensor<3x3x128x128xf32>) -> tensor<1x14x14x128xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x14x14x128xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32>
  %room = tensor.empty() : tensor<1x16x16x128xf32>
  %padded = piton.pad %x at [0, 1, 1, 0] with %zero into %room : tensor<1x14x14x128xf32>, f32 into tensor<1x16x16x128xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%padded, %w : tensor<1x16x16x128xf32>, tensor<3x3x128x128xf32>)
      outs(%zeros : tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32>
  return %y : tensor<1x14x14x128xf32>
}

// The filter tells how many channels the image has.
// CHECK-LABEL: func.func @unknown_channels
// CHECK: piton.winograd input {{.*}} : tensor<1x16x16x128xf32> -> tensor<36x1x4x4x128xf32>
func.func @unknown_channels(%x: tensor<1x16x16x?xf32>, %zeros: tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32> {
  %w = arith.constant dense_resource<__elided__> : tensor<3x3x128x128xf32>
  %y = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x16x16x?xf32>, tensor<3x3x128x128xf32>)
      outs(%zeros : tensor<1x14x14x128xf32>) -> tensor<1x14x14x128xf32>
  return %y : tensor<1x14x14x128xf32>
}
