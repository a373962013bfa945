// An example for each family of `lt` ops, which utils/tidy_reference.py puts in the reference.
// RUN: piton-opt %s --split-input-file --piton-cpu-pipeline -o /dev/null

// -----
// MemoryOps.td: Buffers, views and copies

!local = !lt.tensor<16xf32, veccalc>
!half = !lt.tensor<8xf32, veccalc>

// Copies out the second half of x.
func.func @second_half(%x: memref<16xf32>, %y: memref<8xf32> {piton.out}) {
  %tile = lt.alloc : !local
  lt.data_copy %tile, %x count(16) : !local, memref<16xf32>
  %rest = lt.slice %tile offset(8) : !local -> !half
  lt.data_copy %y, %rest count(8) : memref<8xf32>, !half
  return
}

// -----
// ElementwiseOps.td: Element-wise ops

!local = !lt.tensor<128xf32, veccalc>

// Sets y to exp(x), and then adds x to the first 8 of the 64 lanes in each of two repeats.
func.func @exp_and_add(%y: !local, %x: !local) {
  lt.exp %y, %x count(128) : !local, !local
  lt.add %y, %y, %x mask(8) repeat(2) : !local, !local, !local
  return
}

// -----
// ReduceOps.td: Reductions and matrices

!rows = !lt.tensor<512xf32, veccalc>
!sums = !lt.tensor<8xf32, veccalc>

// Each of 8 rows is one repeat of 64 lanes, and gives one sum.
func.func @row_sums(%sums: !sums, %rows: !rows) {
  lt.whole_reduce_sum %sums, %rows mask(64) repeat(8) : !sums, !rows
  return
}

// -----
// RearrangeOps.td: Rearranging

!row = !lt.tensor<8xf32, veccalc>
!matrix = !lt.tensor<32xf32, veccalc>

// Makes a matrix of four equal rows.
func.func @four_rows(%matrix: !matrix, %row: !row) {
  lt.broadcast %matrix, %row shape(4, 8) axis(0) : !matrix, !row
  return
}

// -----
// SortOps.td: Sorting

!scores = !lt.tensor<32xf32, veccalc>
!indices = !lt.tensor<32xui32, veccalc>
!records = !lt.tensor<64xf32, veccalc>

// Sorts 32 scores, greatest first, and their indices with them.
func.func @sort(%scores: !scores, %indices: !indices) {
  %records = lt.alloc : !records
  lt.sort32 %records, %scores, %indices repeat(1) : !records, !scores, !indices
  lt.extract %scores, %indices, %records repeat(1) : !scores, !indices, !records
  return
}

// -----
// ControlOps.td: Modes

!local = !lt.tensor<64xf32, veccalc>

// The mask register selects the even lanes, until it is reset.
func.func @abs_of_even_lanes(%x: !local) {
  lt.set_vector_mask mask_bits(0x5555555555555555, 0x0)
  lt.abs %x, %x mask(current) repeat(1) : !local, !local
  lt.reset_mask
  return
}

// -----
// ControlOps.td: Blocks

// Each block copies its own 8 elements.
func.func @copy_in_blocks(%x: memref<?xf32>, %y: memref<?xf32> {piton.out}) {
  %c8 = arith.constant 8 : index
  %block = lt.get_block_idx : index
  %start = arith.muli %block, %c8 : index
  %from = lt.slice %x offset(%start) : memref<?xf32> -> memref<?xf32>
  %to = lt.slice %y offset(%start) : memref<?xf32> -> memref<?xf32>
  %tile = lt.alloc : !lt.tensor<8xf32, vecin>
  lt.data_copy %tile, %from count(8) : !lt.tensor<8xf32, vecin>, memref<?xf32>
  lt.data_copy %to, %tile count(8) : memref<?xf32>, !lt.tensor<8xf32, vecin>
  return
}

// -----
// ControlOps.td: Queues

!queue = !lt.queue<64xf32, vecin>
!tile = !lt.tensor<64xf32, vecin>

// The queue hands a tile from the copy that fills it to the op that uses it.
func.func @through_a_queue(%x: memref<64xf32>) {
  %queue = lt.queue buffers(2) : !queue
  %empty = lt.alloc_tensor %queue : !queue -> !tile
  lt.data_copy %empty, %x count(64) : !tile, memref<64xf32>
  lt.enque %queue, %empty : !queue, !tile
  %full = lt.deque %queue : !queue -> !tile
  lt.abs %full, %full count(64) : !tile, !tile
  lt.free_tensor %queue, %full : !queue, !tile
  return
}

// -----
// SyncOps.td: Between pipes

!tile = !lt.tensor<64xf32, vecin>

// The vector pipe waits until the copy has arrived.
func.func @wait_for_a_copy(%x: memref<64xf32>) {
  %tile = lt.alloc {manual_sync} : !tile
  lt.data_copy %tile, %x count(64) : !tile, memref<64xf32>
  lt.set_flag pipes(mte2, v) id(0)
  lt.wait_flag pipes(mte2, v) id(0)
  lt.abs %tile, %tile count(64) : !tile, !tile
  return
}

// -----
// SyncOps.td: Between blocks

// No block prints "after" until all have printed "before".
func.func @meet() {
  lt.printf "before"
  lt.sync_all
  lt.printf "after"
  return
}

// -----
// ControlOps.td: Checks

func.func @check_length(%length: index) {
  %limit = arith.constant 256 : index
  %fits = arith.cmpi ule, %length, %limit : index
  lt.require %fits, "parameter", "has the length {0}, but a tile holds {1}", %length, %limit
  return
}

// -----
// ControlOps.td: Printing

func.func @show(%x: memref<64xf32>, %scale: f32) {
  lt.printf "the scale is %g", %scale : f32
  lt.dump_tensor "the start of x", %x count(4) : memref<64xf32>
  return
}
