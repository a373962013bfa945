// A copy without a remark is one that must not be bypassed.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-forward-copies=remarks \
// RUN:   --verify-diagnostics | FileCheck %s

!g = memref<128xf32>
!t = !lt.tensor<128xf32, vecin>

// CHECK-LABEL: func @reader_in_a_branch_reads_the_source
// CHECK: %[[X:.*]] = piton.address %arg0
// CHECK: scf.if
// CHECK: piton.read %[[X]][%c32_i64
// CHECK-NEXT: math.absf
func.func @reader_in_a_branch_reads_the_source(%x: !g, %c: i1) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  // expected-remark @below {{fused 'lt.data_copy' into later ops, which read its source directly}}
  lt.data_copy %a, %x count(128) : !t, !g
  scf.if %c {
    %rest = lt.slice %a offset(8) : !t -> !lt.tensor<?xf32, vecin>
    lt.abs %b, %rest count(64) : !t, !lt.tensor<?xf32, vecin>
  }
  return
}

// CHECK-LABEL: func @write_to_another_argument_is_harmless
// CHECK: %[[X:.*]] = piton.address %arg0
// CHECK: piton.store
// CHECK: piton.read %[[X]]
func.func @write_to_another_argument_is_harmless(%x: !g, %y: !g, %s: f32) {
  %a = lt.alloc : !t
  // expected-remark @below {{fused 'lt.data_copy'}}
  lt.data_copy %a, %x count(128) : !t, !g
  lt.set_value %y, %s at(5) : !g, f32
  lt.abs %a, %a count(128) : !t, !t
  return
}

// The local buffer has a whole data block, but the seven global elements do not.
// CHECK-LABEL: func @ragged_source_is_not_padded
// CHECK: %[[X:.*]] = piton.address %arg0
// CHECK: piton.read %[[X]][%{{[^ ]*}}] : f32
// CHECK: piton.read %[[X]][%{{[^ ]*}}] : f32
// CHECK-NEXT: math.absf
func.func @ragged_source_is_not_padded(%x: memref<7xf32>) {
  %a = lt.alloc : !t
  // expected-remark @below {{fused 'lt.data_copy_pad'}}
  lt.data_copy_pad %a, %x blocks(1, 28, 0, 0) : !t, memref<7xf32>
  lt.abs %a, %a count(7) : !t, !t
  return
}

func.func @source_changes(%x: !g, %s: f32) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  lt.set_value %x, %s at(5) : !g, f32
  lt.abs %a, %a count(128) : !t, !t
  return
}

func.func @copy_changes(%x: !g, %s: f32) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  lt.set_value %a, %s at(5) : !t, f32
  lt.abs %a, %a count(128) : !t, !t
  return
}

func.func @copy_changes_in_an_earlier_round(%x: !g, %s: f32, %from: index, %to: index) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  scf.for %i = %from to %to step %to {
    lt.adds %a, %a, %s count(128) : !t, !t, f32
  }
  return
}

func.func @reader_goes_beyond_the_copy(%x: !g) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(64) : !t, !g
  lt.abs %a, %a count(65) : !t, !t
  return
}

func.func @reader_writes_the_source(%x: !g) {
  %a = lt.alloc : !t
  %shifted = lt.slice %x offset(1) : !g -> memref<?xf32>
  lt.data_copy %a, %x count(64) : !t, !g
  lt.data_copy %shifted, %a count(64) : memref<?xf32>, !t
  return
}

func.func @masked_copy_leaves_gaps() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.copy %b, %a mask(63) repeat(2) : !t, !t
  lt.abs %b, %b count(128) : !t, !t
  return
}

func.func @other_blocks_may_write_after_a_barrier(%x: !g) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  lt.sync_all
  lt.abs %a, %a count(128) : !t, !t
  return
}

func.func private @arguments_of_a_callee_may_alias(%x: !g, %y: !g, %s: f32) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  lt.set_value %y, %s at(5) : !g, f32
  lt.abs %a, %a count(128) : !t, !t
  return
}

func.func @call_may_write_the_source(%x: !g, %s: f32) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  call @arguments_of_a_callee_may_alias(%x, %x, %s) : (!g, !g, f32) -> ()
  lt.abs %a, %a count(128) : !t, !t
  return
}
