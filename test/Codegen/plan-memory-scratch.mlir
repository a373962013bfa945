// Scratch buffers of one size share their bytes, unless both are in use at once.
//
// RUN: piton-opt %s --piton-plan-memory | FileCheck %s --implicit-check-not=piton.alloc

// CHECK-LABEL: func @uses_in_turn_share
// CHECK: %[[ONE:.*]] = piton.alloc scratch
// CHECK-COUNT-2: piton.store {{.*}}, %[[ONE]][
func.func @uses_in_turn_share(%at: i64) {
  %bytes = arith.constant 256 : i64
  %a = piton.alloc scratch %bytes
  %b = piton.alloc scratch %bytes
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %b[%at]
  return
}

// The third buffer is in use with the second, which took over from the first.
// CHECK-LABEL: func @sharing_prolongs_the_use
// CHECK: %[[THIRD:.*]] = piton.alloc scratch
// CHECK: %[[SHARED:.*]] = piton.alloc scratch
// CHECK-COUNT-2: piton.store {{.*}}, %[[SHARED]][
// CHECK-NEXT: piton.store {{.*}}, %[[THIRD]][
// CHECK-NEXT: piton.store {{.*}}, %[[SHARED]][
func.func @sharing_prolongs_the_use(%at: i64) {
  %bytes = arith.constant 256 : i64
  %a = piton.alloc scratch %bytes
  %b = piton.alloc scratch %bytes
  %c = piton.alloc scratch %bytes
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %b[%at]
  piton.store %at : i64, %c[%at]
  piton.store %at : i64, %b[%at]
  return
}

// CHECK-LABEL: func @larger_buffer_gets_its_own_bytes
// CHECK: %[[LARGE:.*]] = piton.alloc scratch %c512_i64
// CHECK: %[[SMALL:.*]] = piton.alloc scratch %c256_i64
// CHECK: piton.store {{.*}}, %[[SMALL]][
// CHECK-NEXT: piton.store {{.*}}, %[[LARGE]][
func.func @larger_buffer_gets_its_own_bytes(%at: i64) {
  %few = arith.constant 256 : i64
  %many = arith.constant 512 : i64
  %a = piton.alloc scratch %few
  %b = piton.alloc scratch %many
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %b[%at]
  return
}

// CHECK-LABEL: func @use_in_a_loop_lasts_for_the_whole_loop
// CHECK: %[[INNER:.*]] = piton.alloc scratch
// CHECK: %[[OUTER:.*]] = piton.alloc scratch
// CHECK: scf.for
// CHECK-NEXT: piton.store {{.*}}, %[[OUTER]][
// CHECK-NEXT: piton.store {{.*}}, %[[INNER]][
func.func @use_in_a_loop_lasts_for_the_whole_loop(%at: i64, %to: i64) {
  %bytes = arith.constant 256 : i64
  %a = piton.alloc scratch %bytes
  scf.for %i = %at to %to step %at : i64 {
    piton.store %at : i64, %a[%i]
    %b = piton.alloc scratch %bytes
    piton.store %at : i64, %b[%i]
  }
  return
}
