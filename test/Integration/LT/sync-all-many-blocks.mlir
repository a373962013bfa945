// 48 blocks pass their numbers round a ring, one place in each of five rounds. Each keeps its
// number in local memory across the barriers, even when all share one thread.
//
// RUN: %python -c 'import numpy, sys; numpy.save(sys.argv[1], numpy.roll(numpy.arange(48), -5))' %t.npy
// RUN: piton-run %s --blocks=48 --threads=1 --expect=%t.npy
// RUN: piton-run %s --blocks=48 --threads=1 --expect=%t.npy -O0
// RUN: piton-run %s --blocks=48 --threads=5 --expect=%t.npy

!ring = memref<48xi64>
!local = !lt.tensor<4xi64, veccalc>

func.func @main(%ring: !ring {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rounds = arith.constant 5 : index
  %me = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %after = arith.addi %me, %c1 : index
  %neighbour = arith.remui %after, %blocks : index
  %mine = lt.slice %ring offset(%me) : !ring -> memref<1xi64>
  %theirs = lt.slice %ring offset(%neighbour) : !ring -> memref<1xi64>
  %number = arith.index_cast %me : index to i64
  lt.set_value %mine, %number at(0) : memref<1xi64>, i64
  %held = lt.alloc : !local
  scf.for %round = %c0 to %rounds step %c1 {
    lt.sync_all
    lt.data_copy_pad %held, %theirs blocks(1, 8, 0, 0) : !local, memref<1xi64>
    lt.sync_all
    lt.data_copy_pad %mine, %held blocks(1, 8, 0, 0) : memref<1xi64>, !local
  }
  return
}
