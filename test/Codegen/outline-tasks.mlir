// RUN: piton-opt %s --split-input-file --piton-outline-tasks \
// RUN:   | FileCheck %s --implicit-check-not=piton.parallel --implicit-check-not=piton.launch

// A value from outside reaches the task through a slot, and a constant is made again.
//
// CHECK-LABEL: func @captures(
// CHECK-SAME: %[[COUNT:[^:]*]]: i64, %[[VALUE:[^:]*]]: f32
// CHECK-DAG: %[[WORK:.*]] = arith.constant 50 : i64
// CHECK-DAG: %[[SLOTS:.*]] = piton.alloc scratch
// CHECK: piton.store %[[VALUE]] : f32, %[[SLOTS]][%c0
// CHECK-NOT: piton.store
// CHECK: piton.call "parallel" [](%[[SLOTS]], %[[COUNT]], %[[WORK]]) {function = @captures.task}
//
// CHECK: func private @captures.task(%[[SLOTS:.*]]: !piton.buffer,
// CHECK-SAME: %[[START:.*]]: i64, %[[END:.*]]: i64)
// CHECK-DAG: %[[VALUE:.*]] = piton.load %[[SLOTS]][%c0{{.*}} -> f32
// CHECK-DAG: %[[STEP:.*]] = arith.constant 1 : i64
// CHECK: scf.for %{{.*}} = %[[START]] to %[[END]] step %[[STEP]]
// CHECK-NEXT: vector.print %[[VALUE]]
func.func @captures(%count: i64, %value: f32) {
  %work = arith.constant 50 : i64
  %step = arith.constant 1 : i64
  piton.parallel %count work %work {
  ^bb0(%start: i64, %end: i64):
    scf.for %i = %start to %end step %step : i64 {
      vector.print %value : f32
    }
  }
  return
}

// -----

// CHECK-LABEL: func @two_regions(
// CHECK: piton.call "parallel" {{.*}} {function = @two_regions.task}
// CHECK: piton.call "parallel" {{.*}} {function = @[[SECOND:two_regions.task.+]]}
// CHECK: func private @two_regions.task(
// CHECK-NEXT: vector.print %arg1
// CHECK: func private @[[SECOND]](
// CHECK-NEXT: vector.print %arg2
func.func @two_regions(%n: i64) {
  piton.parallel %n work %n {
  ^bb0(%start: i64, %end: i64):
    vector.print %start : i64
  }
  piton.parallel %n work %n {
  ^bb0(%start: i64, %end: i64):
    vector.print %end : i64
  }
  return
}

// -----

// The last argument says whether blocks wait for each other, and so must all run at once.
//
// CHECK-LABEL: func @independent_blocks(
// CHECK: piton.call "launch" [](%{{.*}}, %c3_i64, %c0_i64
// CHECK-SAME: {function = @independent_blocks.task}
// CHECK: func private @independent_blocks.task(%{{[^:]*}}: !piton.buffer)
// CHECK: vector.print
func.func @independent_blocks(%n: i64) {
  piton.launch 3 {
    vector.print %n : i64
  }
  return
}

// -----

// CHECK-LABEL: func @blocks_that_wait(
// CHECK: piton.call "launch" [](%{{.*}}, %c3_i64, %c1_i64
// CHECK: func private @blocks_that_wait.task(
// CHECK-NEXT: piton.call "sync_all"
func.func @blocks_that_wait() {
  piton.launch 3 {
    piton.call "sync_all" []() : () -> ()
  }
  return
}
