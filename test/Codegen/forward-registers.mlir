// RUN: piton-opt %s --split-input-file --piton-forward-registers | FileCheck %s

// CHECK-LABEL: func @write_that_nothing_reads_goes
// CHECK-NEXT: return %arg0
func.func @write_that_nothing_reads_goes(%x: i64) -> i64 {
  piton.set_register "mask_low", %x
  %low = piton.get_register "mask_low"
  return %low : i64
}

// CHECK-LABEL: func @block_starts_with_all_bits_set
// CHECK-NEXT: %[[ALL:.*]] = arith.constant -1
// CHECK-NEXT: %[[INDEX:.*]] = piton.get_register "block_index"
// CHECK-NEXT: return %[[ALL]], %[[INDEX]]
func.func @block_starts_with_all_bits_set() -> (i64, i64) {
  %high = piton.get_register "mask_high"
  %index = piton.get_register "block_index"
  return %high, %index : i64, i64
}

// -----

// CHECK-LABEL: func @loop_hides_only_what_it_changes
// CHECK: scf.for
// CHECK-NEXT: %[[HIGH:.*]] = piton.get_register "mask_high"
// CHECK-NEXT: arith.addi %arg0, %[[HIGH]]
// CHECK-NEXT: piton.set_register "mask_high"
func.func @loop_hides_only_what_it_changes(%x: i64) {
  piton.set_register "mask_low", %x
  piton.set_register "mask_high", %x
  scf.for %i = %x to %x step %x : i64 {
    %low = piton.get_register "mask_low"
    %high = piton.get_register "mask_high"
    %sum = arith.addi %low, %high : i64
    piton.set_register "mask_low", %x
    piton.set_register "mask_high", %sum
  }
  return
}

// CHECK-LABEL: func @write_on_one_path
// CHECK: }
// CHECK-NEXT: piton.get_register "atomic_mode"
func.func @write_on_one_path(%c: i1, %x: i64) -> i64 {
  scf.if %c {
    piton.set_register "atomic_mode", %x
  }
  %mode = piton.get_register "atomic_mode"
  return %mode : i64
}

// -----

// CHECK-LABEL: func private @callee_assumes_nothing
// CHECK-NEXT: piton.get_register "mask_low"
func.func private @callee_assumes_nothing() -> i64 {
  %low = piton.get_register "mask_low"
  return %low : i64
}

// CHECK-LABEL: func @call_may_read_and_write
// CHECK-NEXT: piton.set_register "mask_low"
// CHECK-NEXT: call
// CHECK-NEXT: piton.get_register "mask_low"
func.func @call_may_read_and_write(%x: i64) -> i64 {
  piton.set_register "mask_low", %x
  %seen = call @callee_assumes_nothing() : () -> i64
  %low = piton.get_register "mask_low"
  return %low : i64
}
