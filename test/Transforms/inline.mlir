// RUN: piton-opt %s --piton-inline --symbol-dce | FileCheck %s --implicit-check-not=@twice

func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

// CHECK-LABEL: func @public_callee_stays
// CHECK-NEXT: arith.addi %arg0, %arg0
func.func @public_callee_stays(%x: i32) -> i32 {
  %y = call @twice(%x) : (i32) -> i32
  return %y : i32
}

// CHECK-LABEL: func @nothing_is_folded_or_merged
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1
// CHECK-NEXT: %[[A:.*]] = arith.addi %[[ONE]], %[[ONE]]
// CHECK-NEXT: %[[B:.*]] = arith.addi %[[ONE]], %[[ONE]]
// CHECK-NEXT: return %[[A]], %[[B]]
func.func @nothing_is_folded_or_merged() -> (i32, i32) {
  %one = arith.constant 1 : i32
  %a = call @twice(%one) : (i32) -> i32
  %b = call @public_callee_stays(%one) : (i32) -> i32
  return %a, %b : i32, i32
}

// CHECK-LABEL: func private @ping
// CHECK: call @pong
func.func private @ping() {
  call @pong() : () -> ()
  return
}

// CHECK-LABEL: func private @pong
// CHECK: call @ping
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// CHECK-LABEL: func @recursion_stays_a_call
// CHECK-NEXT: call @ping
func.func @recursion_stays_a_call() {
  call @ping() : () -> ()
  return
}
