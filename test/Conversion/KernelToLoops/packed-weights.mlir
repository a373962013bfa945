// The first call packs a constant right factor, in whatever order the product reads it.
//
// RUN: piton-opt %s --piton-set-target=cpu=haswell --piton-prepare-linalg --piton-form-kernels \
// RUN:   --piton-choose-tiles --piton-assign-buffers --piton-tile-kernels | FileCheck %s

!in = tensor<16x256xf32>
!weights = tensor<32x256xf32>
!out = tensor<16x32xf32>
#transposed = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]

// CHECK-LABEL: func.func @layer
// CHECK: memref.get_global @panels
// CHECK: piton.call "begin_once"
// CHECK: scf.if
// CHECK-NEXT: func.call @pack
// CHECK-NEXT: piton.call "end_once"
// CHECK: piton.call "discard_pages"
// CHECK-NOT: piton.transpose_tile
// The last of the 16 rows' tiles has only 4.
// CHECK: piton.matmul_tile 4 by 16 of f32 {{.*}} ahead(
// CHECK: piton.matmul_tile 6 by 16 of f32 {{.*}} ahead(
func.func @layer(%x: !in) -> !out {
  %w = arith.constant dense_resource<first> : !weights
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !out
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !out) -> !out
  %y = linalg.matmul indexing_maps = #transposed ins(%x, %w : !in, !weights) outs(%zeros : !out) -> !out
  return %y : !out
}

// A constant that other code reads stays.
// CHECK-LABEL: func.func @tied
// CHECK: func.call @pack
// CHECK-NOT: discard_pages
// CHECK: return
func.func @tied(%x: tensor<8x256xf32>) -> (tensor<8x32xf32>, !weights) {
  %w = arith.constant dense_resource<second> : !weights
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x32xf32>) -> tensor<8x32xf32>
  %y = linalg.matmul indexing_maps = #transposed ins(%x, %w : tensor<8x256xf32>, !weights)
      outs(%zeros : tensor<8x32xf32>) -> tensor<8x32xf32>
  return %y, %w : tensor<8x32xf32>, !weights
}

// CHECK: memref.global "private" @panels : memref<32768xi8> = uninitialized
// CHECK-LABEL: func.func private @pack
// CHECK: piton.transpose_tile
// CHECK-NOT: func.func
