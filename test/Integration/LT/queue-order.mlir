// A queue is first in, first out, however many buffers a run puts in it. Flags change no result.
//
// RUN: piton-run %s --input=index=3 --expect=i32=123
// RUN: piton-run %s --input=index=3 --expect=i32=123 -O0
// RUN: piton-run %s --input=index=4 --expect=i32=1234

!queue = !lt.queue<8xi32, vecin>
!tile = !lt.tensor<8xi32, vecin>

func.func @main(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %q = lt.queue buffers(4) : !queue
  scf.for %i = %c0 to %n step %c1 iter_args(%digit = %one) -> i32 {
    %t = lt.alloc_tensor %q : !queue -> !tile
    lt.duplicate %t, %digit count(8) : !tile, i32
    lt.enque %q, %t : !queue, !tile
    %next = arith.addi %digit, %one : i32
    scf.yield %next : i32
  }
  lt.set_flag pipes(v, s) id(0)
  lt.wait_flag pipes(v, s) id(0)
  lt.pipe_barrier pipe(all)
  %digits = scf.for %i = %c0 to %n step %c1 iter_args(%so_far = %zero) -> i32 {
    %t = lt.deque %q : !queue -> !tile
    %digit = lt.get_value %t at(7) : !tile -> i32
    lt.free_tensor %q, %t : !queue, !tile
    %shifted = arith.muli %so_far, %ten : i32
    %next = arith.addi %shifted, %digit : i32
    scf.yield %next : i32
  }
  return %digits : i32
}
