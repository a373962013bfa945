// Softmax over each row of a 24 by 50 matrix, from plain vector ops. (lt.softmax does it in one.)
//
// A row fits in the 64 f32 lanes of a repeat. So each row gets a repeat of its own, mask(50) leaves
// out the padding, and one op works on eight rows.
//
// RUN: %python -m example_answers softmax %t
// DEFINE: %{run} = piton-run %s --input=%t/x.npy --expect=%t/y.npy --rtol=1e-5
// RUN: %{run}
// RUN: %{run} --check

!matrix = memref<1200xf32>
!eight_rows = memref<400xf32>
!rows = !lt.tensor<512xf32, veccalc>
!per_row = !lt.tensor<8xf32, veccalc>
!spread = !lt.tensor<64xf32, veccalc>

func.func @main(%x: !matrix, %y: !matrix {piton.out}) {
  %c0 = arith.constant 0 : index
  %step = arith.constant 400 : index
  %end = arith.constant 1200 : index
  %rows = lt.alloc : !rows
  %peaks = lt.alloc : !per_row
  %sums = lt.alloc : !per_row
  %spread = lt.alloc : !spread

  scf.for %at = %c0 to %end step %step {
    // A row's 200 bytes take 7 data blocks. A gap of 1 more starts the next row on the next repeat.
    %from = lt.slice %x offset(%at) : !matrix -> !eight_rows
    lt.data_copy_pad %rows, %from blocks(8, 200, 0, 1) : !rows, !eight_rows

    // Subtract each row's maximum, so that exp cannot overflow. brcb fills one data block with each
    // maximum. The sub reads that block eight times over (block stride 0), and moves on to the next
    // one for the next row (repeat stride 1).
    lt.whole_reduce_max %peaks, %rows order(only_value) mask(50) repeat(8) : !per_row, !rows
    lt.brcb %spread, %peaks repeat(1) : !spread, !per_row
    lt.sub %rows, %rows, %spread mask(50) repeat(8) strides(1, 1, 0, 8, 8, 1)
        : !rows, !rows, !spread
    lt.exp %rows, %rows mask(50) repeat(8) : !rows, !rows

    // Divide by each row's sum in the same way.
    lt.whole_reduce_sum %sums, %rows mask(50) repeat(8) : !per_row, !rows
    lt.brcb %spread, %sums repeat(1) : !spread, !per_row
    lt.div %rows, %rows, %spread mask(50) repeat(8) strides(1, 1, 0, 8, 8, 1)
        : !rows, !rows, !spread

    // The local side is now the source, so its gap comes first.
    %to = lt.slice %y offset(%at) : !matrix -> !eight_rows
    lt.data_copy_pad %to, %rows blocks(8, 200, 1, 0) : !eight_rows, !rows
  }
  return
}
