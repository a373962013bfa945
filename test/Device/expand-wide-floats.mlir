// RUN: piton-opt %s --lt-expand-for-device --verify-diagnostics | FileCheck %s --implicit-check-not=f64
// Python's floats are f64, which the device lacks. Only where f32 may give other bits it warns.

module attributes {piton.ascend_api} {
  // CHECK-LABEL: @one_op_is_exact
  // CHECK: arith.mulf {{.*}} : f32
  func.func @one_op_is_exact(%x: memref<1xf32>, %a: f32) {
    %ten = arith.constant 10.0 : f64
    %wide = arith.extf %a : f32 to f64
    %product = arith.mulf %wide, %ten : f64
    %narrow = arith.truncf %product : f64 to f32
    lt.set_value %x, %narrow at(0) : memref<1xf32>, f32
    return
  }

  // CHECK-LABEL: @a_parameter_is_not(%arg0: memref<1xf32>, %arg1: f32)
  func.func @a_parameter_is_not(%x: memref<1xf32>, %a: f64) {
    // expected-warning @+1 {{the C++ uses float, so the result may be less precise}}
    %square = arith.mulf %a, %a : f64
    %narrow = arith.truncf %square : f64 to f32
    lt.set_value %x, %narrow at(0) : memref<1xf32>, f32
    return
  }
}
