// RUN: piton-opt %s --lt-insert-sync | FileCheck %s
!t = !lt.tensor<64xf32, veccalc>
!g = memref<64xf32>

// CHECK-LABEL: @flags_between_pipes
// CHECK-NEXT: lt.alloc {manual_sync}
// CHECK-NEXT: lt.data_copy
// CHECK-NEXT: %[[ID:.*]] = lt.fetch_event_id pipes(mte2, v)
// CHECK-NEXT: lt.set_flag pipes(mte2, v) id(%[[ID]])
// CHECK-NEXT: lt.wait_flag pipes(mte2, v) id(%[[ID]])
// CHECK-NEXT: lt.abs
// CHECK: lt.wait_flag pipes(v, mte3)
// CHECK: lt.data_copy
func.func @flags_between_pipes(%x: !g, %y: !g) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(64) : !t, !g
  lt.abs %t, %t count(64) : !t, !t
  lt.data_copy %y, %t count(64) : !g, !t
  return
}

// CHECK-LABEL: @a_barrier_within_a_pipe
// CHECK: lt.exp
// CHECK-NEXT: lt.pipe_barrier pipe(v)
// CHECK-NEXT: lt.abs
func.func @a_barrier_within_a_pipe() {
  %t = lt.alloc : !t
  lt.exp %t, %t count(64) : !t, !t
  lt.abs %t, %t count(64) : !t, !t
  return
}

// CHECK-LABEL: @two_reads_need_nothing
// CHECK: lt.exp
// CHECK-NEXT: lt.abs
func.func @two_reads_need_nothing() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %t = lt.alloc : !t
  lt.exp %a, %t count(64) : !t, !t
  lt.abs %b, %t count(64) : !t, !t
  return
}

// CHECK-LABEL: @scalars
// CHECK: lt.wait_flag pipes(v, s)
// CHECK-NEXT: lt.get_value
// CHECK-NEXT: lt.set_value
// CHECK: lt.wait_flag pipes(s, v)
// CHECK-NEXT: lt.abs
func.func @scalars() {
  %t = lt.alloc : !t
  lt.exp %t, %t count(64) : !t, !t
  %first = lt.get_value %t at(0) : !t -> f32
  lt.set_value %t, %first at(1) : !t, f32
  lt.abs %t, %t count(64) : !t, !t
  return
}

// CHECK-LABEL: @through_global_memory
// CHECK: lt.wait_flag pipes(mte3, mte2)
// CHECK-NEXT: lt.data_copy
func.func @through_global_memory(%x: !g) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.data_copy %x, %a count(64) : !g, !t
  lt.data_copy %b, %x count(64) : !t, !g
  return
}

// CHECK-LABEL: @ahead_of_a_signal_to_other_blocks
// CHECK: lt.pipe_barrier pipe(all)
// CHECK-NEXT: lt.cross_core_set_flag
func.func @ahead_of_a_signal_to_other_blocks(%x: !g) {
  %t = lt.alloc : !t
  lt.data_copy %x, %t count(64) : !g, !t
  lt.cross_core_set_flag mode(all) id(0)
  return
}
