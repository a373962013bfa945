// The sum of vector_add.mlir on one block, with flags in place of queues.
//
// On the device three pipes run at once: mte2 copies in, v computes, and mte3 copies out. Tiles
// take the two halves of each buffer in turn, and each half has four flags, with its number as id:
//
//   mte2 -> v   the inputs have arrived       v -> mte2   the inputs may be overwritten
//   v -> mte3   the sum is ready              mte3 -> v   the sum may be overwritten
//
// Piton runs ops in program order, so a missing flag changes no result. Only --check finds it.
//
// RUN: %python -m example_answers vector_add %t
// DEFINE: %{run} = piton-run %s --input=%t/x.npy --input=%t/y.npy --input=%t/blank.npy \
// DEFINE:   --expect=%t/z.npy
// RUN: %{run}
// RUN: %{run} --check

!global = memref<?xf32>
!both_in = !lt.tensor<512xf32, vecin>
!both_out = !lt.tensor<512xf32, vecout>
!in = !lt.tensor<256xf32, vecin>
!out = !lt.tensor<256xf32, vecout>

func.func @main(%x: !global, %y: !global, %z: !global {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tile = arith.constant 256 : index
  %width = arith.constant 4 : index
  %length = lt.get_size %x : !global -> index
  %xs = lt.alloc {manual_sync} : !both_in
  %ys = lt.alloc {manual_sync} : !both_in
  %zs = lt.alloc {manual_sync} : !both_out

  // Both halves start free, so that the first two tiles need no special case.
  lt.set_flag pipes(v, mte2) id(0)
  lt.set_flag pipes(v, mte2) id(1)
  lt.set_flag pipes(mte3, v) id(0)
  lt.set_flag pipes(mte3, v) id(1)

  scf.for %at = %c0 to %length step %tile iter_args(%half = %c0) -> index {
    %left = arith.subi %length, %at : index
    %count = arith.minsi %left, %tile : index
    %bytes = arith.muli %count, %width : index
    %x_rest = lt.slice %x offset(%at) : !global -> !global
    %y_rest = lt.slice %y offset(%at) : !global -> !global
    %z_rest = lt.slice %z offset(%at) : !global -> !global
    %start = arith.muli %half, %tile : index
    %x_tile = lt.slice %xs offset(%start) : !both_in -> !in
    %y_tile = lt.slice %ys offset(%start) : !both_in -> !in
    %z_tile = lt.slice %zs offset(%start) : !both_out -> !out

    // Each stage waits for what it needs, works, and then signals its neighbours.
    lt.wait_flag pipes(v, mte2) id(%half)
    lt.data_copy_pad %x_tile, %x_rest blocks(1, %bytes, 0, 0) : !in, !global
    lt.data_copy_pad %y_tile, %y_rest blocks(1, %bytes, 0, 0) : !in, !global
    lt.set_flag pipes(mte2, v) id(%half)

    lt.wait_flag pipes(mte2, v) id(%half)
    lt.wait_flag pipes(mte3, v) id(%half)
    lt.add %z_tile, %x_tile, %y_tile count(%count) : !out, !in, !in
    lt.set_flag pipes(v, mte2) id(%half)
    lt.set_flag pipes(v, mte3) id(%half)

    lt.wait_flag pipes(v, mte3) id(%half)
    lt.data_copy_pad %z_rest, %z_tile blocks(1, %bytes, 0, 0) : !global, !out
    lt.set_flag pipes(mte3, v) id(%half)

    %other = arith.subi %c1, %half : index
    scf.yield %other : index
  }

  // A kernel must leave every flag clear.
  lt.wait_flag pipes(v, mte2) id(0)
  lt.wait_flag pipes(v, mte2) id(1)
  lt.wait_flag pipes(mte3, v) id(0)
  lt.wait_flag pipes(mte3, v) id(1)
  return
}
