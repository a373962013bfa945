// A reduction with no active lane writes nothing, also where only the optimizer finds that out.
//
// RUN: piton-run %s --input=8xf32=5 --expect=8xf32=5
// RUN: piton-run %s --input=8xf32=5 --expect=8xf32=5 -O0

!tile = !lt.tensor<8xf32, veccalc>

func.func @main(%data: memref<8xf32> {piton.out}) {
  %sum = lt.alloc : !tile
  %terms = lt.alloc : !tile
  %work = lt.alloc : !tile
  lt.data_copy %sum, %data count(8) : !tile, memref<8xf32>
  lt.set_vector_mask mask(8)
  lt.reduce_sum %sum, %terms, %work mask(current) repeat(0) : !tile, !tile, !tile
  lt.data_copy %data, %sum count(8) : memref<8xf32>, !tile
  return
}
