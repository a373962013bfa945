// A loop over a run-time number of rows stays within a copy of as many, so it reads the copy's source.
// RUN: piton-run %s --remarks --input=512xf32=-3 --input=index=8 --expect=512xf32=3 2>&1 | FileCheck %s
!tile = !lt.tensor<512xf32, veccalc>
!row = !lt.tensor<?xf32, veccalc>

func.func @kernel(%x: memref<512xf32>, %left: index, %y: memref<512xf32> {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c64 = arith.constant 64 : index
  %some = arith.maxsi %left, %c1 : index
  %rows = arith.minsi %some, %c8 : index
  %count = arith.muli %rows, %c64 : index
  %in = lt.alloc : !tile
  %out = lt.alloc : !tile
  // CHECK: .mlir:[[@LINE+1]]:3: remark: fused 'lt.data_copy' into later ops, which read its source directly
  lt.data_copy %in, %x count(%count) : !tile, memref<512xf32>
  scf.for %row = %c0 to %rows step %c1 {
    %start = arith.muli %row, %c64 : index
    %from = lt.slice %in offset(%start) : !tile -> !row
    %to = lt.slice %out offset(%start) : !tile -> !row
    lt.abs %to, %from count(64) : !row, !row
  }
  lt.data_copy %y, %out count(%count) : memref<512xf32>, !tile
  return
}
