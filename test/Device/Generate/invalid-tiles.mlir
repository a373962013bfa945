// RUN: not piton-opt %s --convert-nd-to-lt=local-bytes=64 2>&1 | FileCheck %s --check-prefix=SMALL
// RUN: not piton-opt %s --convert-nd-to-lt=local-bytes=0 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: not piton-opt %s --convert-nd-to-lt=blocks=0 2>&1 | FileCheck %s --check-prefix=RANGE
// RUN: not piton-opt %s --convert-nd-to-lt=blocks=1000000 2>&1 | FileCheck %s --check-prefix=RANGE

// RANGE: error: use from 1 to {{[0-9]+}} blocks, and a positive local-bytes
func.func @f(%x: tensor<512xf32>) -> tensor<512xf32> {
  // SMALL: .mlir:[[@LINE+2]]:8: error: the kernel for 'nd.exp' needs {{[0-9]+}} bytes of local memory
  // SMALL-SAME: even with its smallest tile, but has 64; raise local-bytes
  %y = nd.exp %x : (tensor<512xf32>) -> tensor<512xf32>
  return %y : tensor<512xf32>
}
