// Streams x through a queue in tiles of 64. In each tile, the first `lanes` elements become
// 2 * x + 1 and the others 2 * x. The result is the sum of all that goes to y.

!g = memref<?xf32>
!tile = memref<64xf32>
!qin = !lt.queue<64xf32, vecin>
!qout = !lt.queue<64xf32, vecout>
!in = !lt.tensor<64xf32, vecin>
!out = !lt.tensor<64xf32, vecout>

func.func private @fetch(%q: !qin, %x: !g, %at: index) {
  %part = lt.slice %x offset(%at) : !g -> !tile
  %t = lt.alloc_tensor %q : !qin -> !in
  lt.data_copy %t, %part count(64) : !in, !tile
  lt.enque %q, %t : !qin, !in
  return
}

func.func private @increment_under_the_callers_mask(%t: !out) {
  %one = arith.constant 1.0 : f32
  lt.adds %t, %t, %one mask(current) repeat(1) : !out, !out, f32
  return
}

func.func @main(%x: !g, %lanes: index, %y: memref<192xf32> {piton.out}) -> f32 {
  %start = arith.constant 0 : index
  %step = arith.constant 64 : index
  %zero = arith.constant 0.0 : f32
  %two = arith.constant 2.0 : f32
  %n = lt.get_size %x : !g -> index
  %qin = lt.queue buffers(2) : !qin
  %qout = lt.queue buffers(2) : !qout
  %sum = lt.alloc : !out
  %total = scf.for %at = %start to %n step %step iter_args(%so_far = %zero) -> f32 {
    func.call @fetch(%qin, %x, %at) : (!qin, !g, index) -> ()
    %src = lt.deque %qin : !qin -> !in
    %dst = lt.alloc_tensor %qout : !qout -> !out
    lt.muls %dst, %src, %two count(64) : !out, !in, f32
    lt.free_tensor %qin, %src : !qin, !in
    lt.set_vector_mask mask(%lanes)
    func.call @increment_under_the_callers_mask(%dst) : (!out) -> ()
    lt.reduce_sum %sum, %dst, %sum count(64) : !out, !out, !out
    lt.enque %qout, %dst : !qout, !out

    %done = lt.deque %qout : !qout -> !out
    %part = lt.slice %y offset(%at) : memref<192xf32> -> !tile
    lt.data_copy %part, %done count(64) : !tile, !out
    lt.free_tensor %qout, %done : !qout, !out
    %tile_sum = lt.get_value %sum at(0) : !out -> f32
    %next = arith.addf %so_far, %tile_sum : f32
    scf.yield %next : f32
  }
  return %total : f32
}
