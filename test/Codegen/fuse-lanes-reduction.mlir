// The loops that one op lowers to are no news to its user, so they give no remark.
//
// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-fuse-lanes=remarks \
// RUN:   --verify-diagnostics | FileCheck %s

!t = !lt.tensor<256xf32, vecin>

// CHECK-LABEL: func @into_a_reduction
// CHECK: piton.lanes
// CHECK-NOT: piton.lanes
// CHECK: arith.mulf
// CHECK-NOT: piton.lanes
// CHECK: each_repeat
func.func @into_a_reduction() {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %sum = lt.alloc : !t
  // expected-remark @below {{fused 'lt.mul' into the loop of 'lt.reduce_sum'}}
  lt.mul %b, %a, %a count(256) : !t, !t, !t
  // expected-remark @below {{fused 2 ops}}
  lt.reduce_sum %sum, %b, %sum count(256) : !t, !t, !t
  return
}
