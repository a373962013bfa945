// Each write stores a different argument, which tells them apart.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-remove-dead-writes | FileCheck %s

!g = memref<128xf32>
!t = !lt.tensor<128xf32, vecin>

// CHECK-LABEL: func @unread_chain_goes_but_not_its_guards
// CHECK-NOT: piton.{{alloc|lanes}}
// CHECK: piton.guard {{.*}} "bounds"
// CHECK-NOT: piton.{{alloc|lanes}}
// CHECK: return
func.func @unread_chain_goes_but_not_its_guards(%x: !g, %n: index) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.data_copy %a, %x count(128) : !t, !g
  lt.abs %b, %a count(%n) : !t, !t
  return
}

// CHECK-LABEL: func @hidden_by_a_later_write
// CHECK-NOT: piton.write %arg1
// CHECK: piton.write %arg2
// CHECK: piton.read
// CHECK-NOT: piton.write %arg1
// CHECK: return
func.func @hidden_by_a_later_write(%y: !g, %first: f32, %second: f32) {
  %a = lt.alloc : !t
  lt.duplicate %a, %first count(128) : !t, f32
  lt.duplicate %a, %second count(64) : !t, f32
  lt.data_copy %y, %a count(64) : !g, !t
  lt.duplicate %a, %first count(128) : !t, f32
  return
}

// CHECK-LABEL: func @shorter_write_hides_nothing
// CHECK: piton.write %arg1
func.func @shorter_write_hides_nothing(%y: !g, %first: f32, %second: f32) {
  %a = lt.alloc : !t
  lt.duplicate %a, %first count(128) : !t, f32
  lt.duplicate %a, %second count(127) : !t, f32
  lt.data_copy %y, %a count(128) : !g, !t
  return
}

// CHECK-LABEL: func @masked_write_hides_nothing
// CHECK: piton.write %arg1
func.func @masked_write_hides_nothing(%y: !g, %first: f32, %second: f32) {
  %a = lt.alloc : !t
  lt.duplicate %a, %first count(128) : !t, f32
  lt.duplicate %a, %second mask(63) repeat(2) : !t, f32
  lt.data_copy %y, %a count(128) : !g, !t
  return
}

// CHECK-LABEL: func @write_in_a_branch_hides_nothing
// CHECK: piton.write %arg1
func.func @write_in_a_branch_hides_nothing(%y: !g, %first: f32, %second: f32, %c: i1) {
  %a = lt.alloc : !t
  lt.duplicate %a, %first count(128) : !t, f32
  scf.if %c {
    lt.duplicate %a, %second count(128) : !t, f32
  }
  lt.data_copy %y, %a count(128) : !g, !t
  return
}

// CHECK-LABEL: func @next_round_reads_it
// CHECK: piton.write %arg1
func.func @next_round_reads_it(%y: !g, %s: f32, %from: index, %to: index, %step: index) {
  %a = lt.alloc : !t
  scf.for %i = %from to %to step %step {
    lt.data_copy %y, %a count(128) : !g, !t
    lt.duplicate %a, %s count(128) : !t, f32
  }
  return
}

// CHECK-LABEL: func @buffer_that_is_passed_on
// CHECK: piton.write %arg0
func.func @buffer_that_is_passed_on(%s: f32) {
  %a = lt.alloc : !t
  lt.duplicate %a, %s count(128) : !t, f32
  lt.dump_tensor %a : !t
  return
}

// CHECK-LABEL: func @global_memory
// CHECK: piton.store %arg1
func.func @global_memory(%y: !g, %s: f32) {
  lt.set_value %y, %s at(0) : !g, f32
  return
}
