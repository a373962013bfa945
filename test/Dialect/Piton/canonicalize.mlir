// RUN: piton-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @only_a_true_guard_goes
// CHECK-NOT: "holds"
// CHECK: piton.guard %false "bounds" "fails"
func.func @only_a_true_guard_goes() {
  %true = arith.constant true
  %false = arith.constant false
  piton.guard %true "bounds" "holds" ""
  piton.guard %false "bounds" "fails" ""
  return
}

// CHECK-LABEL: func @no_lanes
// CHECK-NEXT: return
func.func @no_lanes(%b: !piton.buffer, %x: f32) {
  %zero = arith.constant 0 : i64
  piton.lanes %zero {
    piton.write %x, %b[%zero] : f32
  }
  return
}

// CHECK-LABEL: func @full_mask_and_dense_strides_are_a_count
// CHECK:      piton.lanes %arg1 {
// CHECK-NEXT:   piton.write %arg2, %arg0[%{{.*}}] : f32
func.func @full_mask_and_dense_strides_are_a_count(%b: !piton.buffer, %n: i64, %x: f32) {
  %zero = arith.constant 0 : i64
  %all = arith.constant -1 : i64
  %block = arith.constant 32 : i64
  %repeat = arith.constant 256 : i64
  piton.lanes %n period 64 {
    %on = piton.active %all, %zero
    piton.write %x, %b[%zero] strides(%block, %repeat) if %on : f32
  }
  return
}

// The same numbers are neither full nor dense in a repeat of 128 four-byte lanes.
// CHECK-LABEL: func @longer_repeat_keeps_mask_and_strides
// CHECK: piton.lanes %arg1 period 128
// CHECK:   piton.write {{.*}} strides({{.*}}) if
func.func @longer_repeat_keeps_mask_and_strides(%b: !piton.buffer, %n: i64, %x: f32) {
  %zero = arith.constant 0 : i64
  %all = arith.constant -1 : i64
  %block = arith.constant 32 : i64
  %repeat = arith.constant 256 : i64
  piton.lanes %n period 128 {
    %on = piton.active %all, %zero
    piton.write %x, %b[%zero] strides(%block, %repeat) if %on : f32
  }
  return
}

// CHECK-LABEL: func @one_repeat_needs_no_repeat_stride
// CHECK: piton.write %arg2, %arg0[%arg1] : f32
func.func @one_repeat_needs_no_repeat_stride(%b: !piton.buffer, %any: i64, %x: f32) {
  %block = arith.constant 32 : i64
  %n = arith.constant 64 : i64
  piton.lanes %n period 64 {
    piton.write %x, %b[%any] strides(%block, %any) : f32
  }
  return
}
