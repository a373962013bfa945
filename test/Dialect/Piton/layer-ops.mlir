// RUN: piton-opt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: piton.pad %arg0 at [0, 1] with %arg1 into %arg2 : tensor<4x6xf32>, f32 into tensor<4x8xf32>
// CHECK: piton.winograd input %arg3 tile 4 padding [1, 1] : tensor<1x8x8x64xf32> -> tensor<36x1x2x2x64xf32>
// CHECK: piton.dot i16x2 %arg4, %arg4 : i32
func.func @valid(%x: tensor<4x6xf32>, %zero: f32, %empty: tensor<4x8xf32>, %image: tensor<1x8x8x64xf32>, %word: i32) {
  %wide = piton.pad %x at [0, 1] with %zero into %empty : tensor<4x6xf32>, f32 into tensor<4x8xf32>
  %planes = piton.winograd input %image tile 4 padding [1, 1] : tensor<1x8x8x64xf32> -> tensor<36x1x2x2x64xf32>
  %sum = piton.dot i16x2 %word, %word : i32
  return
}

// -----

func.func @outside(%x: tensor<6xf32>, %zero: f32, %empty: tensor<8xf32>) {
  // expected-error @below {{needs a start for each axis, which places its source inside its result}}
  %wide = piton.pad %x at [3] with %zero into %empty : tensor<6xf32>, f32 into tensor<8xf32>
  return
}

// -----

func.func @tile(%image: tensor<1x8x8x64xf32>) {
  // expected-error @below {{needs a tile of 2 or 4}}
  %planes = piton.winograd input %image tile 3 : tensor<1x8x8x64xf32> -> tensor<25x1x2x2x64xf32>
  return
}

// -----

func.func @planes(%filters: tensor<3x3x8x8xf32>) {
  // expected-error @below {{has shapes that do not fit its part and its tile}}
  %planes = piton.winograd filter %filters tile 2 : tensor<3x3x8x8xf32> -> tensor<36x8x8xf32>
  return
}

// -----

func.func @word(%word: i32) {
  // expected-error @below {{takes words of f32 for bf16x2, and otherwise of i32}}
  %sum = piton.dot bf16x2 %word, %word : i32
  return
}
