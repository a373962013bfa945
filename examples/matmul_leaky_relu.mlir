// A dense layer, y = leaky_relu(x @ w + bias), where x is 96 by 32 and w is 32 by 48.
//
// Each block keeps w and the bias on chip, and streams bands of 16 rows of x past them.
//
// RUN: %python -m example_answers matmul_leaky_relu %t
// DEFINE: %{run} = piton-run %s --blocks=2 --input=%t/x.npy --input=%t/w.npy \
// DEFINE:   --input=%t/bias.npy --expect=%t/y.npy --atol=1e-4
// RUN: %{run}
// RUN: %{run} --check

!weights = !lt.tensor<1536xf16, veccalc>
!bias = !lt.tensor<48xf32, veccalc>
!in_queue = !lt.queue<512xf16, vecin>
!out_queue = !lt.queue<768xf32, vecout>
!in = !lt.tensor<512xf16, vecin>
!out = !lt.tensor<768xf32, vecout>

func.func @main(%x: memref<3072xf16>, %w: memref<1536xf16>, %b: memref<48xf32>,
                %y: memref<4608xf32> {piton.out}) {
  %bands = arith.constant 6 : index
  %in_size = arith.constant 512 : index
  %out_size = arith.constant 768 : index
  %slope = arith.constant 0.1 : f32
  %ins = lt.queue buffers(2) : !in_queue
  %outs = lt.queue buffers(2) : !out_queue

  // Plain buffers are synchronised automatically, so these need neither a queue nor flags.
  %weights = lt.alloc : !weights
  %bias = lt.alloc : !bias
  lt.data_copy %weights, %w count(1536) : !weights, memref<1536xf16>
  lt.data_copy %bias, %b count(48) : !bias, memref<48xf32>

  %block = lt.get_block_idx : index
  %blocks = lt.get_block_num : index
  scf.for %band = %block to %bands step %blocks {
    %in_at = arith.muli %band, %in_size : index
    %from = lt.slice %x offset(%in_at) : memref<3072xf16> -> memref<512xf16>
    %arriving = lt.alloc_tensor %ins : !in_queue -> !in
    lt.data_copy %arriving, %from count(512) : !in, memref<512xf16>
    lt.enque %ins, %arriving : !in_queue, !in

    // shape(m, n, k): the f16 products are summed in f32, and the bias is added to every row.
    %rows = lt.deque %ins : !in_queue -> !in
    %result = lt.alloc_tensor %outs : !out_queue -> !out
    lt.matmul %result, %rows, %weights, %bias shape(16, 48, 32) : !out, !in, !weights, !bias
    lt.free_tensor %ins, %rows : !in_queue, !in
    lt.leaky_relu %result, %result, %slope count(768) : !out, !out, f32
    lt.enque %outs, %result : !out_queue, !out

    %out_at = arith.muli %band, %out_size : index
    %to = lt.slice %y offset(%out_at) : memref<4608xf32> -> memref<768xf32>
    %leaving = lt.deque %outs : !out_queue -> !out
    lt.data_copy %to, %leaving count(768) : memref<768xf32>, !out
    lt.free_tensor %outs, %leaving : !out_queue, !out
  }
  return
}
