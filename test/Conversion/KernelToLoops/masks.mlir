// Threads share the pieces of a mask, to count its true elements and then to list them.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s

!mask = tensor<1048576xi1>
!counts = tensor<65xi64>
!places = tensor<1000xi64>

piton.kernel private @count(%mask: !mask, %out: !counts) -> !counts
    attributes {schedule = #piton.schedule<in_order>} {
  %y = piton.count_true %mask piece 16384 : !mask -> !counts
  piton.kernel_yield %y : !counts
}

piton.kernel private @list(%mask: !mask, %counts: !counts, %out: !places) -> !places
    attributes {schedule = #piton.schedule<in_order>} {
  %y = piton.nonzero %mask, %counts piece 16384 : !mask, !counts -> !places
  piton.kernel_yield %y : !places
}

// CHECK: piton.parallel %c64_i64
// CHECK: %[[BITS:.*]] = piton.mask_bits
// CHECK: math.ctpop %[[BITS]]
// CHECK: piton.parallel %c64_i64
// CHECK: piton.mask_bits
// CHECK: math.cttz
// CHECK: piton.store {{.*}} %arg2[
func.func @main(%mask: !piton.buffer, %counts: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @count ins(%mask : !piton.buffer) outs(%counts : !piton.buffer)
  piton.dispatch @list ins(%mask, %counts : !piton.buffer, !piton.buffer) outs(%y : !piton.buffer)
  return
}
