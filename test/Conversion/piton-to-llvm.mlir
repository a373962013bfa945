// RUN: piton-opt %s --split-input-file --verify-diagnostics --convert-piton-to-llvm | FileCheck %s

// CHECK-LABEL: llvm.func internal @guard_branches_to_a_call_that_never_returns
// CHECK-SAME: (%[[STATE:[^:]*]]: !llvm.ptr, %[[OK:[^:]*]]: i1,
// CHECK: llvm.cond_br %[[OK]]{{.*}}, ^[[FAULT:bb[0-9]+]]
// CHECK: ^[[FAULT]]:
// CHECK: llvm.call @piton_{{.*}}(%[[STATE]],
// CHECK-NEXT: llvm.unreachable
func.func private @guard_branches_to_a_call_that_never_returns(%ok: i1, %n: i64) {
  piton.guard %ok "bounds" "has {0}" "" with %n
  return
}

// -----

!v = vector<8xf32>
!on = vector<8xi1>

// CHECK-LABEL: llvm.func internal @masks_reach_llvm
// CHECK: llvm.intr.masked.load
// CHECK: llvm.intr.masked.store
// CHECK: llvm.intr.masked.gather
// CHECK: llvm.intr.masked.scatter
func.func private @masks_reach_llvm(%b: !piton.buffer, %at: i64, %on: !on, %index: vector<8xi32>) {
  %x = piton.load %b[%at] if %on : !on -> !v
  piton.store %x : !v, %b[%at] if %on : !on
  %y = piton.load %b[%at + %index : vector<8xi32>] if %on : !on -> !v
  piton.store %y : !v, %b[%at + %index : vector<8xi32>] if %on : !on
  return
}

// -----

// CHECK-LABEL: llvm.func internal @caller(
// CHECK: llvm.call @user.sin(%arg0, %arg1)
func.func private @caller(%x: f32) -> f32 {
  %y = call @sin(%x) : (f32) -> f32
  return %y : f32
}

// CHECK: llvm.func internal @user.sin(
func.func private @sin(%x: f32) -> f32 {
  return %x : f32
}

// -----

// CHECK-LABEL: llvm.func internal @for_the_host(
func.func @for_the_host(%n: index, %y: memref<?xf32> {piton.out}) {
  return
}

func.func @takes_a_vector(%v: vector<4xf32>) {
  return
}

// CHECK: llvm.func @piton_entry(
// CHECK-SAME: name = "for_the_host", outputs = array<i64: 1>, type = (index, memref<?xf32>) -> ()
// CHECK-NOT: piton.entry

// -----

func.func @kernel_op() {
  // expected-error @below {{needs earlier passes first; --piton-cpu-pipeline runs them all}}
  lt.sync_all
  return
}

// -----

func.func @loop_over_lanes(%n: i64) {
  // expected-error @below {{needs earlier passes first}}
  piton.lanes %n {
  }
  return
}

// -----

func.func @unplanned_buffer(%n: i64) {
  // expected-error @below {{needs earlier passes first}}
  %b = piton.alloc %n
  return
}
