// RUN: piton-opt %s --piton-guard-program -o %t.mlir
// RUN: FileCheck %s < %t.mlir
//
// A marked module is not guarded again.
// RUN: piton-opt %t.mlir --piton-guard-program | diff %t.mlir -

// CHECK: module attributes {piton.guarded}

// CHECK: memref.global "private" @table : memref<2xi32> = dense<0>
memref.global constant @table : memref<2xi32> = uninitialized

// CHECK-LABEL: func @division
// CHECK: %[[OK:.*]] = arith.cmpi ne, %arg1,
// CHECK: piton.guard %[[OK]] "arithmetic" "divides by zero"
// CHECK: %[[SAFE:.*]] = arith.select
// CHECK: arith.divsi %arg0, %[[SAFE]]
func.func @division(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  return %q : i32
}

// CHECK-LABEL: func @safe_constants_need_no_guard
// CHECK-NOT: piton.guard
// CHECK: return
func.func @safe_constants_need_no_guard(%a: i32) -> i32 {
  %three = arith.constant 3 : i32
  %q = arith.remsi %a, %three : i32
  %s = arith.shli %q, %three : i32
  return %s : i32
}

// CHECK-LABEL: func @every_lane_of_a_shift
// CHECK: %[[ALL:.*]] = vector.reduction <and>
// CHECK: piton.guard %[[ALL]] "arithmetic" "shifts by a negative distance, or by 16 bits or more"
// CHECK: arith.shrui
func.func @every_lane_of_a_shift(%a: vector<4xi16>) -> vector<4xi16> {
  %s = arith.shrui %a, %a : vector<4xi16>
  return %s : vector<4xi16>
}

// CHECK-LABEL: func @float_to_integer
// CHECK: piton.guard {{.*}} "converts NaN, or a number that does not fit 'i8'"
// CHECK: arith.fptosi
func.func @float_to_integer(%x: f32) -> i8 {
  %i = arith.fptosi %x : f32 to i8
  return %i : i8
}

// CHECK-LABEL: func @loop_step
// CHECK: piton.guard {{.*}} "has a step of {0}"
// CHECK: piton.guard {{.*}} "would overflow its counter
// CHECK: scf.for
func.func @loop_step(%from: index, %to: index, %step: index) {
  scf.for %i = %from to %to step %step {
  }
  return
}

// CHECK-LABEL: func @each_index
// CHECK: piton.guard {{.*}} "bounds" "has the index {0} in dimension 0, whose size is 4"
// CHECK: piton.guard {{.*}} "bounds" "has the index {0} in dimension 1, whose size is {1}"
// CHECK: memref.load
// CHECK: piton.guard {{.*}} "bounds" "accesses 8 elements from the index {0} in dimension 1
// CHECK: vector.load
func.func @each_index(%m: memref<4x?xf32>, %i: index) {
  %x = memref.load %m[%i, %i] : memref<4x?xf32>
  %v = vector.load %m[%i, %i] : memref<4x?xf32>, vector<8xf32>
  return
}

// CHECK-LABEL: func @sizes_must_agree
// CHECK: piton.guard {{.*}} "has a source of size {0} in dimension 0, where 8 is needed"
// CHECK: memref.cast
// CHECK: piton.guard {{.*}} "has a source of size {0} in dimension 0, where {1} is needed"
// CHECK: memref.copy
func.func @sizes_must_agree(%a: memref<?xf32>, %b: memref<?xf32>) {
  %fixed = memref.cast %a : memref<?xf32> to memref<8xf32>
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  return
}

// CHECK-LABEL: func @promises_are_dropped
// CHECK: arith.addi %arg0, %arg0 : i32
// CHECK: arith.addf %arg1, %arg1 : f32
func.func @promises_are_dropped(%i: i32, %x: f32) {
  %j = arith.addi %i, %i overflow<nsw> : i32
  %y = arith.addf %x, %x fastmath<fast> : f32
  return
}

// CHECK-LABEL: func @assertion
// CHECK: piton.guard %arg0 "assertion" "failed: too small"
// CHECK-NOT: cf.assert
func.func @assertion(%ok: i1) {
  cf.assert %ok, "too small"
  return
}

// CHECK-LABEL: func @only_a_returned_memref_outlives_its_region
// CHECK: piton.alloc
// CHECK: piton.call "new_memref"
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @only_a_returned_memref_outlives_its_region() -> memref<8xf32> {
  %local = memref.alloc() : memref<8xf32>
  %kept = memref.alloca() : memref<8xf32>
  memref.dealloc %local : memref<8xf32>
  return %kept : memref<8xf32>
}

// CHECK-LABEL: func @only_recursive_calls_are_counted
// CHECK-NEXT: call @assertion
// CHECK-NEXT: piton.call "enter_recursion"
// CHECK-NEXT: call @only_recursive_calls_are_counted
// CHECK-NEXT: piton.call "leave_recursion"
func.func @only_recursive_calls_are_counted(%ok: i1) {
  call @assertion(%ok) : (i1) -> ()
  call @only_recursive_calls_are_counted(%ok) : (i1) -> ()
  return
}
