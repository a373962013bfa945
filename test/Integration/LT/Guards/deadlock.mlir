// RUN: %python %S/../Inputs/faults.py %s

!queue = !lt.queue<8xf32, vecin>
!tile = !lt.tensor<8xf32, vecin>

func.func @no_free_buffer(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %q = lt.queue buffers(2) : !queue
  scf.for %i = %c0 to %n step %c1 {
    // FAULT 3: finds no free buffer in its queue
    %t = lt.alloc_tensor %q : !queue -> !tile
    lt.enque %q, %t : !queue, !tile
  }
  return
}

func.func @nothing_queued() {
  %q = lt.queue buffers(2) : !queue
  %held = lt.alloc_tensor %q : !queue -> !tile
  // FAULT: finds its queue empty
  %t = lt.deque %q : !queue -> !tile
  return
}

func.func @block_skips_the_barrier(%absent: index) {
  %block = lt.get_block_idx : index
  %takes_part = arith.cmpi ne, %block, %absent : index
  scf.if %takes_part {
    // FAULT 2 --blocks=4 --threads=1: would wait for ever, since block 2 has returned
    // FAULT 0 --blocks=4 --threads=4: would wait for ever, since block 0 has returned
    lt.sync_all
  }
  return
}
