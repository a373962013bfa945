// RUN: piton-opt %s --lt-expand-for-device | FileCheck %s
// In counter mode, the device would take an op's own mask for a count.
!t = !lt.tensor<64xf32, veccalc>

// CHECK-LABEL: @is_left_once
// CHECK: lt.set_mask_count
// CHECK-NEXT: lt.set_mask_norm
// CHECK-NEXT: lt.abs
// CHECK-NEXT: lt.exp
func.func @is_left_once(%t: !t) {
  lt.set_mask_count
  lt.abs %t, %t mask(8) repeat(1) : !t, !t
  lt.exp %t, %t mask(8) repeat(1) : !t, !t
  return
}

// CHECK-LABEL: @is_never_entered
// CHECK-NEXT: lt.abs
func.func @is_never_entered(%t: !t) {
  lt.abs %t, %t mask(8) repeat(1) : !t, !t
  return
}
