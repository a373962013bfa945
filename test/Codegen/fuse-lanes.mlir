// Loops that fuse; fuse-lanes-refused.mlir has those that must not.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-fuse-lanes=remarks \
// RUN:   --verify-diagnostics | FileCheck %s

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
!bits = !lt.tensor<32xui8, vecin>

// CHECK-LABEL: func @chain_with_a_run_time_count
// CHECK: piton.lanes
// CHECK-NEXT: %[[X:.*]] = piton.read
// CHECK-NEXT: %[[ABS:.*]] = math.absf %[[X]]
// CHECK-NEXT: %[[ROOT:.*]] = math.sqrt %[[ABS]]
// CHECK-NEXT: %[[SUM:.*]] = arith.addf %[[ROOT]], %[[X]]
// CHECK-NEXT: piton.write %[[SUM]], {{.*}} : f32
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @chain_with_a_run_time_count(%n: index) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  // expected-remark-re @below {{fused 'lt.abs' into the loop of 'lt.add' at line {{[0-9]+}}}}
  lt.abs %b, %a count(%n) : !t, !t
  // expected-remark @below {{fused 'lt.sqrt' into the loop of 'lt.add'}}
  lt.sqrt %b, %b count(%n) : !t, !t
  // expected-remark @below {{fused 3 ops into one loop}}
  lt.add %b, %b, %a count(%n) : !t, !t, !t
  return
}

// CHECK-LABEL: func @each_op_still_rounds_to_f16
// CHECK: arith.mulf {{.*}} : f16
// CHECK-NOT: piton.read
// CHECK: arith.addf {{.*}} : f16
func.func @each_op_still_rounds_to_f16(%s: f16) {
  %a = lt.alloc : !h
  // expected-remark @below {{fused 'lt.muls'}}
  lt.muls %a, %a, %s mask(128) repeat(2) : !h, !h, f16
  // expected-remark @below {{fused 2 ops}}
  lt.adds %a, %a, %s count(256) : !h, !h, f16
  return
}

// CHECK-LABEL: func @masked_off_lanes_keep_the_earlier_value
// CHECK: %[[OLD:.*]] = math.absf
// CHECK: %[[ON:.*]] = piton.active
// CHECK: %[[NEW:.*]] = math.sqrt %[[OLD]]
// CHECK: %[[EITHER:.*]] = arith.select %[[ON]], %[[NEW]], %[[OLD]]
// CHECK: piton.write %[[EITHER]], %{{[^ ]*}} {padded}
func.func @masked_off_lanes_keep_the_earlier_value() {
  %a = lt.alloc : !t
  // expected-remark @below {{fused 'lt.abs'}}
  lt.abs %a, %a count(256) : !t, !t
  // expected-remark @below {{fused 2 ops}}
  lt.sqrt %a, %a mask(10) repeat(4) : !t, !t
  return
}

// CHECK-LABEL: func @wider_mask_reads_memory_again
// CHECK: piton.lanes
// CHECK: piton.write {{.*}} if
// CHECK-NOT: piton.lanes
// CHECK: %[[X:.*]] = piton.read {{.*}} if
// CHECK: math.sqrt %[[X]]
func.func @wider_mask_reads_memory_again() {
  %a = lt.alloc : !t
  // expected-remark @below {{fused 'lt.abs'}}
  lt.abs %a, %a mask(10) repeat(4) : !t, !t
  // expected-remark @below {{fused 2 ops}}
  lt.sqrt %a, %a mask(20) repeat(4) : !t, !t
  return
}

// CHECK-LABEL: func @same_mask_and_strides
// CHECK: %[[ABS:.*]] = math.absf
// CHECK: math.sqrt %[[ABS]]
func.func @same_mask_and_strides() {
  %a = lt.alloc : !t
  // expected-remark @below {{fused 'lt.abs'}}
  lt.abs %a, %a mask(10) repeat(2) strides(2, 2, 16, 16) : !t, !t
  // expected-remark @below {{fused 2 ops}}
  lt.sqrt %a, %a mask(10) repeat(2) strides(2, 2, 16, 16) : !t, !t
  return
}

// CHECK-LABEL: func @cast_compare_and_select
// CHECK: %[[WIDE:.*]] = arith.extf
// CHECK: %[[BIT:.*]] = arith.cmpf ogt, %[[WIDE]], %arg0
// CHECK: arith.select %[[BIT]], %[[WIDE]], %arg0
func.func @cast_compare_and_select(%s: f32) {
  %h = lt.alloc : !h
  %a = lt.alloc : !t
  %bits = lt.alloc : !bits
  // expected-remark @below {{fused 'lt.cast'}}
  lt.cast %a, %h round(none) count(256) : !t, !h
  // expected-remark @below {{fused 'lt.compare_scalar'}}
  lt.compare_scalar %bits, %a, %s mode(gt) count(256) : !bits, !t, f32
  // expected-remark @below {{fused 3 ops}}
  lt.select %a, %bits, %a, %s mode(tensor_scalar) count(256) : !t, !bits, !t, f32
  return
}

// CHECK-LABEL: func @across_flags_and_unrelated_work
// CHECK: piton.store
// CHECK: %[[ABS:.*]] = math.absf
// CHECK: math.sqrt %[[ABS]]
func.func @across_flags_and_unrelated_work(%g: memref<8xf32>, %s: f32) {
  %a = lt.alloc : !t
  // expected-remark @below {{fused 'lt.abs'}}
  lt.abs %a, %a count(256) : !t, !t
  lt.pipe_barrier pipe(v)
  lt.set_flag pipes(v, s) id(0)
  lt.set_value %g, %s at(0) : memref<8xf32>, f32
  // expected-remark @below {{fused 2 ops}}
  lt.sqrt %a, %a count(256) : !t, !t
  return
}
