// RUN: piton-opt %s --piton-plan-memory --canonicalize | FileCheck %s

// CHECK-LABEL: func @overlapping_uses_get_their_own_aligned_bytes
// CHECK: %[[FRAME:.*]] = piton.call "allocate" [](%c256_i64)
// CHECK: piton.advance %[[FRAME]][%c0_i64]
// CHECK: piton.advance %[[FRAME]][%c128_i64]
// CHECK: piton.call "release" [](%[[FRAME]])
// CHECK-NEXT: return
func.func @overlapping_uses_get_their_own_aligned_bytes(%at: i64) {
  %bytes = arith.constant 100 : i64
  %a = piton.alloc %bytes
  %b = piton.alloc %bytes
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %b[%at]
  piton.store %at : i64, %a[%at]
  return
}

// CHECK-LABEL: func @uses_in_turn_share_bytes
// CHECK: piton.call "allocate" [](%c128_i64)
func.func @uses_in_turn_share_bytes(%at: i64) {
  %bytes = arith.constant 100 : i64
  %a = piton.alloc %bytes
  %b = piton.alloc %bytes
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %b[%at]
  return
}

// CHECK-LABEL: func @use_in_a_loop_lasts_for_the_whole_loop
// CHECK: piton.call "allocate" [](%c256_i64)
func.func @use_in_a_loop_lasts_for_the_whole_loop(%at: i64, %to: i64) {
  %bytes = arith.constant 100 : i64
  %a = piton.alloc %bytes
  scf.for %i = %at to %to step %at : i64 {
    piton.store %at : i64, %a[%i]
    %b = piton.alloc %bytes
    piton.store %at : i64, %b[%i]
  }
  return
}

// CHECK-LABEL: func @buffer_with_another_name_lasts_to_the_end
// CHECK: piton.call "allocate" [](%c256_i64)
func.func @buffer_with_another_name_lasts_to_the_end(%at: i64) {
  %bytes = arith.constant 100 : i64
  %a = piton.alloc %bytes
  %alias = piton.advance %a[%at]
  %b = piton.alloc %bytes
  piton.store %at : i64, %b[%at]
  piton.store %at : i64, %alias[%at]
  return
}

// CHECK-LABEL: func @run_time_sizes_are_released_each_round
// CHECK: scf.for %[[I:[^ ]*]] =
// CHECK-NEXT: %[[FIRST:.*]] = piton.call "allocate" [](%[[I]])
// CHECK-NEXT: piton.call "allocate" [](%arg1)
// CHECK-NEXT: piton.call "release" [](%[[FIRST]])
// CHECK-NEXT: }
func.func @run_time_sizes_are_released_each_round(%from: i64, %to: i64) {
  scf.for %i = %from to %to step %from : i64 {
    %a = piton.alloc %i
    %b = piton.alloc %to
  }
  return
}

// CHECK-LABEL: func @large_buffer_waits_for_its_branch
// CHECK-NOT: "allocate"
// CHECK: scf.if
// CHECK-NEXT: piton.call "allocate"
func.func @large_buffer_waits_for_its_branch(%c: i1) {
  %bytes = arith.constant 1000000000 : i64
  scf.if %c {
    %a = piton.alloc %bytes
  }
  return
}

// CHECK-LABEL: func @scratch_stays_on_the_stack
// CHECK-NOT: piton.call
// CHECK: piton.alloc scratch
func.func @scratch_stays_on_the_stack(%at: i64) {
  %bytes = arith.constant 256 : i64
  %a = piton.alloc scratch %bytes
  piton.store %at : i64, %a[%at]
  return
}
