// RUN: piton-opt %s --convert-lt-to-piton --canonicalize --cse --piton-simplify-guards | FileCheck %s

!t = !lt.tensor<64xf32, vecin>

// CHECK-LABEL: func @counter_proves_bounds_and_alignment
// CHECK-NOT: piton.guard
// CHECK: return
func.func @counter_proves_bounds_and_alignment(%x: f32) {
  %zero = arith.constant 0 : index
  %step = arith.constant 64 : index
  %end = arith.constant 256 : index
  %all = lt.alloc : !lt.tensor<256xf32, vecin>
  scf.for %i = %zero to %end step %step {
    %tile = lt.slice %all offset(%i) : !lt.tensor<256xf32, vecin> -> !t
    lt.duplicate %tile, %x count(64) : !t, f32
  }
  return
}

// CHECK-LABEL: func @one_round_too_many_proves_only_alignment
// CHECK: piton.guard {{.*}} "bounds"
// CHECK-NOT: piton.guard
// CHECK: return
func.func @one_round_too_many_proves_only_alignment(%x: f32) {
  %zero = arith.constant 0 : index
  %step = arith.constant 64 : index
  %end = arith.constant 257 : index
  %all = lt.alloc : !lt.tensor<256xf32, vecin>
  scf.for %i = %zero to %end step %step {
    %tile = lt.slice %all offset(%i) : !lt.tensor<256xf32, vecin> -> !t
    lt.duplicate %tile, %x count(64) : !t, f32
  }
  return
}

// CHECK-LABEL: func @only_a_guard_that_has_run_stands_for_later_ones
// CHECK: piton.guard {{.*}} "failed: in a branch"
// CHECK: piton.guard {{.*}} "failed: first"
// CHECK-NEXT: return
func.func @only_a_guard_that_has_run_stands_for_later_ones(%c: i1, %ok: i1) {
  scf.if %c {
    cf.assert %ok, "in a branch"
  }
  cf.assert %ok, "first"
  cf.assert %ok, "second"
  return
}

// CHECK-LABEL: func @guards_run_ahead_of_the_work
// CHECK: scf.for
// CHECK-NOT: piton.store
// CHECK: piton.guard {{.*}} "bounds"
// CHECK-NOT: piton.store
// CHECK: scf.for
// CHECK-NOT: piton.guard
// CHECK: piton.store
func.func @guards_run_ahead_of_the_work(%g: memref<?xf32>, %x: f32, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    lt.set_value %g, %x at(%i) : memref<?xf32>, f32
  }
  return
}

// CHECK-LABEL: func @guard_on_loaded_data_stays
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: piton.load
// CHECK: piton.guard
// CHECK: piton.store
func.func @guard_on_loaded_data_stays(%g: memref<?xi64>, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    %x = lt.get_value %g at(%i) : memref<?xi64> -> i64
    %at = arith.index_cast %x : i64 to index
    lt.set_value %g, %x at(%at) : memref<?xi64>, i64
  }
  return
}

// What the rounds before a fault print must still appear.
// CHECK-LABEL: func @printing_loop_keeps_its_guards
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: piton.call "printf"
// CHECK: piton.guard
func.func @printing_loop_keeps_its_guards(%g: memref<?xf32>, %x: f32, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    lt.printf "round"
    lt.set_value %g, %x at(%i) : memref<?xf32>, f32
  }
  return
}

// CHECK-LABEL: func @barrier_keeps_its_place_before_a_guard
// CHECK: scf.for
// CHECK-NOT: scf.for
// CHECK: piton.call "sync_all"
// CHECK: piton.guard
func.func @barrier_keeps_its_place_before_a_guard(%g: memref<?xf32>, %x: f32, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    lt.sync_all
    lt.set_value %g, %x at(%i) : memref<?xf32>, f32
  }
  return
}
