// RUN: piton-opt %s --lt-insert-sync | FileCheck %s
!t = !lt.tensor<64xf32, veccalc>
!d = !lt.tensor<?xf32, veccalc>
!g = memref<64xf32>

// CHECK-LABEL: @once_ahead_of_a_loop
// CHECK: lt.wait_flag pipes(mte2, s)
// CHECK-NEXT: scf.for
// CHECK-NEXT: lt.get_value
func.func @once_ahead_of_a_loop(%x: !g, %n: index, %step: index) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(64) : !t, !g
  scf.for %i = %step to %n step %step {
    %element = lt.get_value %t at(%i) : !t -> f32
  }
  return
}

// CHECK-LABEL: @for_the_round_before
// CHECK: scf.for
// CHECK: lt.wait_flag pipes(mte3, mte2)
// CHECK: lt.data_copy
// CHECK: lt.wait_flag pipes(mte2, mte3)
// CHECK: lt.data_copy
func.func @for_the_round_before(%x: !g, %y: !g, %n: index, %step: index) {
  %t = lt.alloc : !t
  scf.for %i = %step to %n step %step {
    lt.data_copy %t, %x count(64) : !t, !g
    lt.data_copy %y, %t count(64) : !g, !t
  }
  return
}

// CHECK-LABEL: @rounds_with_rows_of_their_own
// CHECK-NOT: lt.pipe_barrier
// CHECK: lt.abs
// CHECK-NEXT: }
// CHECK-NEXT: lt.pipe_barrier pipe(v)
// CHECK-NEXT: lt.exp
func.func @rounds_with_rows_of_their_own(%n: index, %step: index) {
  %pitch = arith.constant 8 : index
  %t = lt.alloc : !t
  scf.for %i = %step to %n step %step {
    %at = arith.muli %i, %pitch : index
    %row = lt.slice %t offset(%at) : !t -> !d
    lt.abs %row, %row count(8) : !d, !d
  }
  lt.exp %t, %t count(64) : !t, !t
  return
}

// CHECK-LABEL: @a_branch_may_not_be_taken
// CHECK: }
// CHECK: lt.wait_flag pipes(mte2, v)
// CHECK-NEXT: lt.abs
func.func @a_branch_may_not_be_taken(%x: !g, %c: i1) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(64) : !t, !g
  scf.if %c {
    lt.pipe_barrier pipe(all)
  }
  lt.abs %t, %t count(64) : !t, !t
  return
}

// CHECK-LABEL: @a_view_of_either_buffer
// CHECK: lt.exp
// CHECK-NEXT: lt.pipe_barrier pipe(v)
func.func @a_view_of_either_buffer(%c: i1) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %either = arith.select %c, %a, %b : !t
  lt.exp %b, %b count(64) : !t, !t
  lt.abs %either, %either count(64) : !t, !t
  return
}
