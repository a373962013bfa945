// A scatter clears its result, and then takes its slices one after another.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s

!m = tensor<50x96xf32>

piton.kernel private @scatter(%x: !m, %places: tensor<50xi32>, %out: !m) -> !m
    attributes {schedule = #piton.schedule<in_order>} {
  %y = "piton.scatter"(%x, %places) <{axis = 0, batch_axes = 0, kind = #vector.kind<add>,
      operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (!m, tensor<50xi32>) -> !m
  piton.kernel_yield %y : !m
}

// CHECK: piton.lanes %c4800_i64
// CHECK: piton.write %cst, %arg2[
// CHECK: scf.for {{.*}} to %c50_i64
// CHECK: piton.load %arg1[
// CHECK: piton.guard {{.*}} "bounds"
// CHECK: piton.lanes
// CHECK: %[[SUM:.*]] = arith.addf
// CHECK-NEXT: piton.write %[[SUM]], %arg2[
func.func @main(%x: !piton.buffer, %places: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @scatter ins(%x, %places : !piton.buffer, !piton.buffer) outs(%y : !piton.buffer)
  return
}
