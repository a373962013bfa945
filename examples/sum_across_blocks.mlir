// The sum of a vector of any length, on up to 64 blocks.
//
// Blocks share only global memory. Each puts its part of the sum in a workspace there, and after
// sync_all block 0 adds the parts. An atomic add would be shorter, but its order, and so its
// rounding, could change from run to run.
//
// RUN: %python -m example_answers sum_across_blocks %t
// DEFINE: %{run} = piton-run %s --blocks=6 --input=%t/x.npy --input=64xf32=0 \
// DEFINE:   --expect=%t/total.npy --rtol=1e-6
// RUN: %{run}
// RUN: %{run} --check

!global = memref<?xf32>
!workspace = memref<64xf32>
!scalar = memref<1xf32>
!tile = !lt.tensor<256xf32, veccalc>
!cell = !lt.tensor<8xf32, veccalc>

func.func @main(%x: !global, %parts: !workspace, %total: !scalar {piton.out}) {
  %c0 = arith.constant 0 : index
  %size = arith.constant 256 : index
  %width = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %length = lt.get_size %x : !global -> index
  %block = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %tile = lt.alloc : !tile
  %running = lt.alloc : !tile
  %work = lt.alloc : !tile
  %sum = lt.alloc : !cell

  // Add this block's tiles lane by lane, and reduce across the lanes only once.
  lt.duplicate %running, %zero count(256) : !tile, f32
  %first = arith.muli %block, %size : index
  %step = arith.muli %blocks, %size : index
  scf.for %at = %first to %length step %step {
    %left = arith.subi %length, %at : index
    %count = arith.minsi %left, %size : index
    %bytes = arith.muli %count, %width : index
    %rest = lt.slice %x offset(%at) : !global -> !global
    lt.data_copy_pad %tile, %rest blocks(1, %bytes, 0, 0) : !tile, !global
    lt.add %running, %running, %tile count(%count) : !tile, !tile, !tile
  }
  lt.reduce_sum %sum, %running, %work count(256) : !cell, !tile, !tile

  // Write exactly 4 bytes: a whole data block would run into the places of other blocks.
  %mine = lt.slice %parts offset(%block) : !workspace -> !scalar
  lt.data_copy_pad %mine, %sum blocks(1, 4, 0, 0) : !scalar, !cell

  // Every block must get here, so this stands outside the branch.
  lt.sync_all

  %is_first = arith.cmpi eq, %block, %c0 : index
  scf.if %is_first {
    %bytes = arith.muli %blocks, %width : index
    lt.data_copy_pad %tile, %parts blocks(1, %bytes, 0, 0) : !tile, !workspace
    lt.reduce_sum %sum, %tile, %work count(%blocks) : !cell, !tile, !tile
    lt.data_copy_pad %total, %sum blocks(1, 4, 0, 0) : !scalar, !cell
  }
  return
}
