// Equal kernels are shared, but a fault still names the op that has it.
// RUN: not piton-run %s --input=1x1x4x4xf32=1 --input=1x1x4x4xi64=1 --input=1x1x4x4xi64=999 2>&1 | FileCheck %s

!x = tensor<1x1x4x4xf32>
!i = tensor<1x1x4x4xi64>
!y = tensor<1x1x8x8xf32>
func.func @f(%x: !x, %good: !i, %bad: !i) -> (!y, !y) {
  %a = nd.max_unpool2d %x, %good {kernel_size = array<i64: 2>} : (!x, !i) -> !y
  // CHECK: .mlir:[[@LINE+1]]:8: error: 'nd.max_unpool2d' op has the index 999
  %b = nd.max_unpool2d %x, %bad {kernel_size = array<i64: 2>} : (!x, !i) -> !y
  return %a, %b : !y, !y
}
