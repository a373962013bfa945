// Streams tiles through a queue, each a different length. The store at the end needs all 128
// lanes of the result, so a narrower mask is a fault.
!queue = !lt.queue<256xf16, vecin>
!tile = !lt.tensor<256xf16, vecin>
!result = !lt.tensor<128xf16, vecout>

func.func @tiles(%x: memref<256xf16>, %rounds: index, %mask: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c256 = arith.constant 256 : index
  %q = lt.queue buffers(2) : !queue
  %result = lt.alloc : !result
  scf.for %round = %c0 to %rounds step %c1 {
    %count = arith.remui %round, %c256 : index
    %in = lt.alloc_tensor %q : !queue -> !tile
    lt.data_copy %in, %x count(256) : !tile, memref<256xf16>
    lt.enque %q, %in : !queue, !tile
    %tile = lt.deque %q : !queue -> !tile
    lt.abs %tile, %tile count(%count) : !tile, !tile
    lt.relu %result, %tile mask(%mask) repeat(1) strides(1, 2, 8, 8) : !result, !tile
    lt.free_tensor %q, %tile : !queue, !tile
  }
  lt.data_copy %x, %result count(128) : memref<256xf16>, !result
  return
}
