// RUN: piton-opt %s --lt-expand-for-device | FileCheck %s
// The device overwrites a reduction's work tensor, and needs it to be large enough.
!long = !lt.tensor<4096xf32, veccalc>
!short = !lt.tensor<8xf32, veccalc>
!work = !lt.tensor<200xf32, veccalc>

// CHECK-LABEL: @large_enough_stays
// CHECK: lt.reduce_sum {{.*}}, !lt.tensor<200xf32, veccalc>{{$}}
func.func @large_enough_stays(%y: !short, %x: !long) {
  %work = lt.alloc : !work
  lt.reduce_sum %y, %x, %work count(4096) : !short, !long, !work
  return
}

// 4096 floats are 64 repeats, each of which leaves a sum.
// CHECK-LABEL: @too_small_is_replaced
// CHECK-NOT: lt.alloc : !lt.tensor<8xf32
// CHECK: lt.reduce_sum {{.*}}, !lt.tensor<64xf32, veccalc>{{$}}
func.func @too_small_is_replaced(%y: !short, %x: !long) {
  %work = lt.alloc : !short
  lt.reduce_sum %y, %x, %work count(4096) : !short, !long, !short
  return
}

// CHECK-LABEL: @the_source_is_spared
// CHECK: %[[WORK:.*]] = lt.alloc
// CHECK: lt.reduce_sum %arg0, %arg1, %[[WORK]]
func.func @the_source_is_spared(%y: !short, %x: !long) {
  lt.reduce_sum %y, %x, %x count(4096) : !short, !long, !long
  return
}
