// The result of `arith.select` may be either of its choices, and nothing else. Each function has
// two loops that fuse only if the first may move past the write between them.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-fuse-lanes | FileCheck %s

!t = !lt.tensor<64xf32, vecin>
!g = memref<64xf32>

// CHECK-LABEL: func @source_is_the_true_choice
// CHECK: math.absf
// CHECK: piton.store
// CHECK: math.sqrt
func.func @source_is_the_true_choice(%c: i1, %s: f32) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %other = lt.alloc : !t
  %chosen = arith.select %c, %a, %other : !t
  lt.abs %b, %a count(64) : !t, !t
  lt.set_value %chosen, %s at(0) : !t, f32
  lt.sqrt %b, %b count(64) : !t, !t
  return
}

// CHECK-LABEL: func @source_is_the_false_choice
// CHECK: math.absf
// CHECK: piton.store
// CHECK: math.sqrt
func.func @source_is_the_false_choice(%c: i1, %s: f32) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %other = lt.alloc : !t
  %chosen = arith.select %c, %other, %a : !t
  lt.abs %b, %a count(64) : !t, !t
  lt.set_value %chosen, %s at(0) : !t, f32
  lt.sqrt %b, %b count(64) : !t, !t
  return
}

// CHECK-LABEL: func @source_is_a_choice_of_a_choice
// CHECK: math.absf
// CHECK: piton.store
// CHECK: math.sqrt
func.func @source_is_a_choice_of_a_choice(%c: i1, %d: i1, %s: f32) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %other = lt.alloc : !t
  %spare = lt.alloc : !t
  %inner = arith.select %d, %a, %spare : !t
  %chosen = arith.select %c, %inner, %other : !t
  lt.abs %b, %a count(64) : !t, !t
  lt.set_value %chosen, %s at(0) : !t, f32
  lt.sqrt %b, %b count(64) : !t, !t
  return
}

// CHECK-LABEL: func @two_selects_share_a_choice
// CHECK: math.absf
// CHECK: piton.store
// CHECK: math.sqrt
func.func @two_selects_share_a_choice(%c: i1, %d: i1, %s: f32) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %other = lt.alloc : !t
  %spare = lt.alloc : !t
  %source = arith.select %d, %a, %spare : !t
  %chosen = arith.select %c, %other, %a : !t
  lt.abs %b, %source count(64) : !t, !t
  lt.set_value %chosen, %s at(0) : !t, f32
  lt.sqrt %b, %b count(64) : !t, !t
  return
}

// CHECK-LABEL: func @two_selects_share_no_choice
// CHECK-NOT: piton.lanes
// CHECK: piton.store
// CHECK: math.absf
// CHECK-NOT: piton.lanes
// CHECK: math.sqrt
func.func @two_selects_share_no_choice(%c: i1, %d: i1, %s: f32) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %other = lt.alloc : !t
  %spare = lt.alloc : !t
  %fourth = lt.alloc : !t
  %source = arith.select %d, %a, %spare : !t
  %chosen = arith.select %c, %other, %fourth : !t
  lt.abs %b, %source count(64) : !t, !t
  lt.set_value %chosen, %s at(0) : !t, f32
  lt.sqrt %b, %b count(64) : !t, !t
  return
}

// CHECK-LABEL: func @argument_is_a_choice
// CHECK: piton.lanes
// CHECK: piton.store
// CHECK: math.sqrt
func.func @argument_is_a_choice(%c: i1, %s: f32, %x: !g, %y: !g, %z: !g) {
  %a = lt.alloc : !t
  %chosen = arith.select %c, %x, %z : !g
  lt.data_copy %a, %x count(64) : !t, !g
  lt.set_value %chosen, %s at(0) : !g, f32
  lt.sqrt %a, %a count(64) : !t, !t
  return
}

// CHECK-LABEL: func @argument_is_no_choice
// CHECK-NOT: piton.lanes
// CHECK: piton.store
// CHECK: piton.lanes
// CHECK-NOT: piton.lanes
// CHECK: math.sqrt
func.func @argument_is_no_choice(%c: i1, %s: f32, %x: !g, %y: !g, %z: !g) {
  %a = lt.alloc : !t
  %chosen = arith.select %c, %y, %z : !g
  lt.data_copy %a, %x count(64) : !t, !g
  lt.set_value %chosen, %s at(0) : !g, f32
  lt.sqrt %a, %a count(64) : !t, !t
  return
}
