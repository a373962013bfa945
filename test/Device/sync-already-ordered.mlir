// RUN: piton-opt %s --lt-insert-sync | FileCheck %s --implicit-check-not=fetch_event_id --implicit-check-not=pipe_barrier
!t = !lt.tensor<64xf32, vecin>
!q = !lt.queue<64xf32, vecin>
!g = memref<64xf32>

// CHECK-LABEL: @by_a_queue
func.func @by_a_queue(%x: !g, %n: index, %step: index) {
  %queue = lt.queue buffers(2) : !q
  scf.for %i = %step to %n step %step {
    %empty = lt.alloc_tensor %queue : !q -> !t
    lt.data_copy %empty, %x count(64) : !t, !g
    lt.enque %queue, %empty : !q, !t
    %full = lt.deque %queue : !q -> !t
    lt.abs %full, %full count(64) : !t, !t
    lt.free_tensor %queue, %full : !q, !t
  }
  return
}

// CHECK-LABEL: @by_its_own_flag
func.func @by_its_own_flag(%x: !g) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(64) : !t, !g
  lt.set_flag pipes(mte2, v) id(0)
  lt.wait_flag pipes(mte2, v) id(0)
  lt.abs %t, %t count(64) : !t, !t
  return
}

// A fetched id might be the one that is still set.
// CHECK-LABEL: @by_a_barrier_while_its_own_flag_is_set
// CHECK: lt.pipe_barrier pipe(all)
// CHECK-NEXT: lt.abs
func.func @by_a_barrier_while_its_own_flag_is_set(%x: !g) {
  %t = lt.alloc : !t
  lt.set_flag pipes(mte2, v) id(0)
  lt.data_copy %t, %x count(64) : !t, !g
  lt.abs %t, %t count(64) : !t, !t
  lt.wait_flag pipes(mte2, v) id(0)
  return
}
