// RUN: piton-opt %s --piton-tile-lanes --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func @repeat_stride_becomes_an_offset
// CHECK: scf.for %[[R:.*]] = %c0_i64 to %c4_i64
// CHECK-DAG: piton.lanes %c64_i64 period 64 one_repeat
// CHECK-DAG: %[[FROM:.*]] = arith.muli %[[R]], %arg3
// CHECK-DAG: %[[TO:.*]] = arith.muli %[[R]], %c256_i64
// CHECK-DAG: piton.read %arg0[%[[FROM]]] strides(%arg2, %c0_i64)
// CHECK: piton.write %{{.*}}, %arg1[%[[TO]]] : f32
// CHECK-NOT: piton.lanes
// CHECK: return
func.func @repeat_stride_becomes_an_offset(%in: !piton.buffer, %out: !piton.buffer, %block: i64,
                                           %repeat: i64) {
  %zero = arith.constant 0 : i64
  %n = arith.constant 256 : i64
  piton.lanes %n period 64 {
    %x = piton.read %in[%zero] strides(%block, %repeat) : f32
    piton.write %x, %out[%zero] : f32
  }
  return
}

// CHECK-LABEL: func @short_last_repeat
// CHECK: scf.for
// CHECK:   piton.lanes %c128_i64 period 128 one_repeat
// CHECK: %[[REST:.*]] = arith.andi %arg1, %c127_i64
// CHECK: scf.if
// CHECK:   piton.lanes %[[REST]] period 128 one_repeat
func.func @short_last_repeat(%out: !piton.buffer, %n: i64, %bits: i64, %x: f16) {
  %zero = arith.constant 0 : i64
  piton.lanes %n period 128 {
    %on = piton.active %bits, %bits
    piton.write %x, %out[%zero] if %on : f16
  }
  return
}

// CHECK-LABEL: func @lane_numbers_and_results_run_on
// CHECK: scf.for {{.*}} iter_args(%[[SO_FAR:.*]] = %c0_i32)
// CHECK: %[[PART:.*]] = piton.lanes
// CHECK:   %[[LANE:.*]] = piton.lane_index
// CHECK:   %[[J:.*]] = arith.addi %[[LANE]],
// CHECK:   piton.yield %[[J]]
// CHECK: piton.store %c64_i64
// CHECK: arith.addi %[[SO_FAR]], %[[PART]]
func.func @lane_numbers_and_results_run_on(%out: !piton.buffer) -> i32 {
  %n = arith.constant 256 : i64
  %sum = piton.lanes %n period 64 reduce ["add"] -> i32 {
    %j = piton.lane_index : i32
    piton.yield %j : i32
  } each_repeat {
    %repeat, %count = piton.repeat
    piton.store %count : i64, %out[%repeat]
  }
  return %sum : i32
}

// CHECK-LABEL: func @dense_loop_stays_whole
// CHECK-NEXT: piton.lanes %arg1 {
func.func @dense_loop_stays_whole(%out: !piton.buffer, %n: i64, %x: f32) {
  piton.lanes %n {
    piton.write %x, %out[%n] : f32
  }
  return
}
