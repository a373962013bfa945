// z = x + y for vectors of any length, streamed through queues on any number of blocks.
//
// RUN: %python -m example_answers vector_add %t
// DEFINE: %{run} = piton-run %s --blocks=3 --input=%t/x.npy --input=%t/y.npy \
// DEFINE:   --input=%t/blank.npy --expect=%t/z.npy
// RUN: %{run}
// RUN: %{run} --check

!global = memref<?xf32>
!in_queue = !lt.queue<256xf32, vecin>
!out_queue = !lt.queue<256xf32, vecout>
!in = !lt.tensor<256xf32, vecin>
!out = !lt.tensor<256xf32, vecout>

// data_copy moves whole 32-byte data blocks, so it cannot move a ragged tail. data_copy_pad counts
// in bytes: blocks(1, %bytes, 0, 0) is one row of them.
func.func private @copy_in(%queue: !in_queue, %from: !global, %at: index, %bytes: index) {
  %rest = lt.slice %from offset(%at) : !global -> !global
  %tile = lt.alloc_tensor %queue : !in_queue -> !in
  lt.data_copy_pad %tile, %rest blocks(1, %bytes, 0, 0) : !in, !global
  lt.enque %queue, %tile : !in_queue, !in
  return
}

func.func private @compute(%zs: !out_queue, %xs: !in_queue, %ys: !in_queue, %count: index) {
  %x = lt.deque %xs : !in_queue -> !in
  %y = lt.deque %ys : !in_queue -> !in
  %z = lt.alloc_tensor %zs : !out_queue -> !out
  lt.add %z, %x, %y count(%count) : !out, !in, !in
  lt.enque %zs, %z : !out_queue, !out
  lt.free_tensor %xs, %x : !in_queue, !in
  lt.free_tensor %ys, %y : !in_queue, !in
  return
}

func.func private @copy_out(%queue: !out_queue, %to: !global, %at: index, %bytes: index) {
  %rest = lt.slice %to offset(%at) : !global -> !global
  %tile = lt.deque %queue : !out_queue -> !out
  lt.data_copy_pad %rest, %tile blocks(1, %bytes, 0, 0) : !global, !out
  lt.free_tensor %queue, %tile : !out_queue, !out
  return
}

func.func @main(%x: !global, %y: !global, %z: !global {piton.out}) {
  %tile = arith.constant 256 : index
  %width = arith.constant 4 : index
  %length = lt.get_size %x : !global -> index

  // With two buffers in a queue, the device can copy one tile while it computes another.
  %xs = lt.queue buffers(2) : !in_queue
  %ys = lt.queue buffers(2) : !in_queue
  %zs = lt.queue buffers(2) : !out_queue

  // Every block runs this function. Block b of n takes the tiles b, b + n, b + 2n and so on.
  %block = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %first = arith.muli %block, %tile : index
  %step = arith.muli %blocks, %tile : index
  scf.for %at = %first to %length step %step {
    %left = arith.subi %length, %at : index
    %count = arith.minsi %left, %tile : index
    %bytes = arith.muli %count, %width : index
    func.call @copy_in(%xs, %x, %at, %bytes) : (!in_queue, !global, index, index) -> ()
    func.call @copy_in(%ys, %y, %at, %bytes) : (!in_queue, !global, index, index) -> ()
    func.call @compute(%zs, %xs, %ys, %count) : (!out_queue, !in_queue, !in_queue, index) -> ()
    func.call @copy_out(%zs, %z, %at, %bytes) : (!out_queue, !global, index, index) -> ()
  }
  return
}
