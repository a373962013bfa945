// RUN: piton-opt %s --lt-place-buffers | FileCheck %s
!t = !lt.tensor<64xf32, veccalc>
!d = !lt.tensor<?xf32, veccalc>

// CHECK-LABEL: @nested
// CHECK-DAG: lt.alloc
// CHECK-DAG: lt.queue buffers(2)
// CHECK: scf.for
// CHECK-NEXT: scf.for
// CHECK-NEXT: lt.abs
func.func @nested(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    scf.for %j = %step to %n step %step {
      %queue = lt.queue buffers(2) : !lt.queue<64xf32, vecin>
      %t = lt.alloc : !t
      lt.abs %t, %t count(64) : !t, !t
    }
  }
  return
}

// CHECK-LABEL: @its_size_goes_along
// CHECK-NEXT: %[[SIZE:.*]] = arith.addi
// CHECK-NEXT: lt.alloc size(%[[SIZE]])
// CHECK-NEXT: scf.for
func.func @its_size_goes_along(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    %size = arith.addi %n, %n : index
    %t = lt.alloc size(%size) : !d
    lt.abs %t, %t count(%n) : !d, !d
  }
  return
}

// CHECK-LABEL: @a_tail_is_a_slice_of_the_greatest_size
// CHECK: %[[WHOLE:.*]] = lt.alloc size({{%c256[_0-9]*|256}})
// CHECK: scf.for
// CHECK: %[[PART:.*]] = lt.slice %[[WHOLE]] offset(0) size(%
// CHECK: lt.abs %[[PART]], %[[PART]]
func.func @a_tail_is_a_slice_of_the_greatest_size(%n: index, %step: index) {
  %most = arith.constant 256 : index
  scf.for %i = %step to %n step %step {
    %size = arith.minsi %i, %most : index
    %t = lt.alloc size(%size) : !d
    lt.abs %t, %t count(%size) : !d, !d
  }
  return
}

// CHECK-LABEL: @not_past_a_reset
// CHECK-NEXT: scf.for
// CHECK-NEXT: lt.reset_pipe
// CHECK-NEXT: lt.alloc
// CHECK-NEXT: scf.for
func.func @not_past_a_reset(%n: index, %step: index) {
  scf.for %i = %step to %n step %step {
    lt.reset_pipe
    scf.for %j = %step to %n step %step {
      %t = lt.alloc : !t
      lt.abs %t, %t count(64) : !t, !t
    }
  }
  return
}
