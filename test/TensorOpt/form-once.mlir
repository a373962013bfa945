// RUN: piton-opt %s --piton-prepare-linalg --piton-form-kernels | FileCheck %s
// RUN: piton-opt %s --piton-prepare-linalg --piton-form-kernels=plain | FileCheck %s --check-prefix=PLAIN
// RUN: piton-opt %s --piton-prepare-linalg --piton-form-kernels --piton-assign-buffers | FileCheck %s --check-prefix=BUFFERS
// PLAIN-NOT: once
// BUFFERS: memref.get_global @folded
// BUFFERS: piton.dispatch once
// BUFFERS: memref.global "private" @folded : memref<256xi8> = uninitialized

!row = tensor<64xf32>

// CHECK-LABEL: func.func @on_a_constant
// CHECK: %[[KEPT:.*]] = piton.dispatch once
// CHECK: piton.dispatch @{{.*}} ins({{.*}}%[[KEPT]]
func.func @on_a_constant(%x: !row) -> !row {
  %w = arith.constant dense_resource<__elided__> : !row
  %empty = tensor.empty() : !row
  %roots = linalg.sqrt ins(%w : !row) outs(%empty : !row) -> !row
  %y = linalg.mul ins(%x, %roots : !row, !row) outs(%empty : !row) -> !row
  return %y : !row
}

// What is much larger than its constant is not kept.
// CHECK-LABEL: func.func @on_a_broadcast
// CHECK-NOT: once
func.func @on_a_broadcast() -> tensor<64x64xf32> {
  %w = arith.constant dense_resource<__elided__> : !row
  %empty = tensor.empty() : tensor<64x64xf32>
  %rows = linalg.broadcast ins(%w : !row) outs(%empty : tensor<64x64xf32>) dimensions = [0]
  %y = linalg.sqrt ins(%rows : tensor<64x64xf32>) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  return %y : tensor<64x64xf32>
}
