// y = (x - mean) / sqrt(variance + 1e-5) * gamma + beta, over each row of x.
//
// Every size is a run-time value: a row is as long as gamma, and the blocks share out the rows.
//
// RUN: %python -m example_answers layer_norm %t
// DEFINE: %{run} = piton-run %s --blocks=2 --input=%t/x.npy --input=%t/gamma.npy \
// DEFINE:   --input=%t/beta.npy --input=%t/blank.npy --expect=%t/y.npy --atol=1e-5
// RUN: %{run}
// RUN: %{run} --check

!global = memref<?xf32>
!row = !lt.tensor<?xf32, veccalc>
!cell = !lt.tensor<8xf32, veccalc>

// A reduction leaves its result in a tensor, from which get_value takes it to the scalar side.
func.func private @mean(%row: !row, %cols: index) -> f32 {
  %cell = lt.alloc : !cell
  %work = lt.alloc size(%cols) : !row
  lt.reduce_sum %cell, %row, %work count(%cols) : !cell, !row, !row
  %sum = lt.get_value %cell at(0) : !cell -> f32
  %whole = arith.index_cast %cols : index to i32
  %n = arith.sitofp %whole : i32 to f32
  %mean = arith.divf %sum, %n : f32
  return %mean : f32
}

func.func @main(%x: !global, %gamma: !global, %beta: !global, %y: !global {piton.out}) {
  %c7 = arith.constant 7 : index
  %width = arith.constant 4 : index
  %one = arith.constant 1.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %length = lt.get_size %x : !global -> index
  %cols = lt.get_size %gamma : !global -> index
  %bytes = arith.muli %cols, %width : index

  // data_copy_pad writes up to the end of a data block, which is at most 7 elements more.
  %room = arith.addi %cols, %c7 : index
  %scales = lt.alloc size(%room) : !row
  %shifts = lt.alloc size(%room) : !row
  %row = lt.alloc size(%room) : !row
  %squares = lt.alloc size(%cols) : !row
  lt.data_copy_pad %scales, %gamma blocks(1, %bytes, 0, 0) : !row, !global
  lt.data_copy_pad %shifts, %beta blocks(1, %bytes, 0, 0) : !row, !global

  %block = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  %first = arith.muli %block, %cols : index
  %step = arith.muli %blocks, %cols : index
  scf.for %at = %first to %length step %step {
    %from = lt.slice %x offset(%at) : !global -> !global
    lt.data_copy_pad %row, %from blocks(1, %bytes, 0, 0) : !row, !global

    // Centre the row before squaring it: mean(x^2) - mean(x)^2 would cancel badly.
    %mean = func.call @mean(%row, %cols) : (!row, index) -> f32
    %minus_mean = arith.negf %mean : f32
    lt.adds %row, %row, %minus_mean count(%cols) : !row, !row, f32
    lt.mul %squares, %row, %row count(%cols) : !row, !row, !row
    %variance = func.call @mean(%squares, %cols) : (!row, index) -> f32

    %padded = arith.addf %variance, %epsilon : f32
    %deviation = math.sqrt %padded : f32
    %factor = arith.divf %one, %deviation : f32
    lt.muls %row, %row, %factor count(%cols) : !row, !row, f32
    // The destination is also a factor here: row = scales * row + shifts.
    lt.fused_mul_add %row, %scales, %shifts count(%cols) : !row, !row, !row

    %to = lt.slice %y offset(%at) : !global -> !global
    lt.data_copy_pad %to, %row blocks(1, %bytes, 0, 0) : !global, !row
  }
  return
}
