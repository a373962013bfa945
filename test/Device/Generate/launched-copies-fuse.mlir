// A launch gives its output memory of its own, so the kernel's copies fuse as an entry's do.
// RUN: piton-run %s --remarks --input=64xf32=-3 --expect=64xf32=3 2>&1 | FileCheck %s
!local = !lt.tensor<64xf32, veccalc>

func.func private @kernel(%x: memref<64xf32>, %y: memref<64xf32> {piton.out}) {
  %t = lt.alloc : !local
  // CHECK: .mlir:[[@LINE+1]]:3: remark: fused 'lt.data_copy' into later ops, which read its source directly
  lt.data_copy %t, %x count(64) : !local, memref<64xf32>
  // CHECK: .mlir:[[@LINE+1]]:3: remark: fused 'lt.abs' into the loop of 'lt.data_copy'
  lt.abs %t, %t count(64) : !local, !local
  lt.data_copy %y, %t count(64) : memref<64xf32>, !local
  return
}

func.func @f(%x: tensor<64xf32>) -> tensor<64xf32> {
  %y = nd.launch %x {kernel = @kernel} : (tensor<64xf32>) -> tensor<64xf32>
  return %y : tensor<64xf32>
}
