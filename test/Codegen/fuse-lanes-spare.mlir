// A loop may give up its last lanes to fuse with a shorter one, but only if nothing sees them.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-fuse-lanes | FileCheck %s

!t = !lt.tensor<256xf32, vecin>

// CHECK-LABEL: func @fewer_lanes_by_constants
// CHECK: piton.lanes %c100_i64
// CHECK-NOT: piton.lanes
// CHECK: math.absf
// CHECK-NOT: piton.lanes
// CHECK: math.sqrt
func.func @fewer_lanes_by_constants() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a count(128) : !t, !t
  lt.sqrt %a, %b count(100) : !t, !t
  return
}

// CHECK-LABEL: func @whole_buffer_bounds_the_later_count
// CHECK: %[[N:.*]] = arith.index_cast %arg0
// CHECK: piton.lanes %[[N]]
// CHECK-NOT: piton.lanes
// CHECK: math.absf
// CHECK-NOT: piton.lanes
// CHECK: math.sqrt
func.func @whole_buffer_bounds_the_later_count(%n: index) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a count(256) : !t, !t
  lt.sqrt %a, %b count(%n) : !t, !t
  return
}

// CHECK-LABEL: func @part_of_a_buffer_bounds_nothing
// CHECK: math.absf
// CHECK: piton.lanes
// CHECK: math.sqrt
func.func @part_of_a_buffer_bounds_nothing(%n: index) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a count(128) : !t, !t
  lt.sqrt %a, %b count(%n) : !t, !t
  return
}

// CHECK-LABEL: func @later_loop_is_longer
// CHECK: math.absf
// CHECK: piton.lanes
// CHECK: math.sqrt
func.func @later_loop_is_longer() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a count(100) : !t, !t
  lt.sqrt %a, %b count(128) : !t, !t
  return
}

// CHECK-LABEL: func @spare_lane_is_read_afterwards
// CHECK: math.absf
// CHECK: piton.lanes
// CHECK: math.sqrt
func.func @spare_lane_is_read_afterwards() -> f32 {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.abs %b, %a count(256) : !t, !t
  lt.sqrt %a, %b count(100) : !t, !t
  %spare = lt.get_value %b at(200) : !t -> f32
  return %spare : f32
}

// CHECK-LABEL: func @spare_lanes_accumulate_for_a_later_round
// CHECK: arith.addf
// CHECK: piton.lanes
// CHECK: math.sqrt
func.func @spare_lanes_accumulate_for_a_later_round(%from: index, %to: index) {
  %a = lt.alloc : !t
  %sums = lt.alloc : !t
  %roots = lt.alloc : !t
  scf.for %n = %from to %to step %from {
    lt.add %sums, %a, %sums count(256) : !t, !t, !t
    lt.sqrt %roots, %sums count(%n) : !t, !t
  }
  return
}

// CHECK-LABEL: func @buffer_has_another_name
// CHECK: math.absf
// CHECK: piton.lanes
// CHECK: math.sqrt
func.func @buffer_has_another_name(%c: i1) -> f32 {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %either = arith.select %c, %a, %b : !t
  lt.abs %b, %a count(256) : !t, !t
  lt.sqrt %a, %b count(100) : !t, !t
  %spare = lt.get_value %either at(200) : !t -> f32
  return %spare : f32
}

// CHECK-LABEL: func @spare_lanes_reach_global_memory
// CHECK: piton.lanes %c256_i64
// CHECK: piton.lanes %c100_i64
func.func @spare_lanes_reach_global_memory(%out: memref<256xf32>) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.data_copy %out, %a count(256) : memref<256xf32>, !t
  lt.sqrt %b, %a count(100) : !t, !t
  return
}
