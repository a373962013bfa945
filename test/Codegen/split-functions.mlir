// RUN: piton-opt %s --split-input-file --piton-split-functions=piece-size=2 | FileCheck %s

// CHECK-LABEL: func @values_cross_pieces
// CHECK: %[[A:.*]]:2 = call @[[FIRST:.*]](%arg0)
// CHECK-NEXT: %[[B:.*]] = call @{{.*}}(%[[A]]#1)
// CHECK-NEXT: %[[C:.*]] = call @{{.*}}(%[[B]])
// CHECK-NEXT: %[[D:.*]] = call @{{.*}}(%[[C]], %[[A]]#0)
// CHECK-NEXT: return %[[D]]
// CHECK: func private @[[FIRST]](%arg0: f32) -> (f32, f32)
// CHECK-NEXT: %[[THREE:.*]] = arith.constant 3.0
// CHECK-NEXT: %[[SUM:.*]] = arith.addf %arg0, %[[THREE]]
// CHECK-NEXT: %[[SQUARE:.*]] = arith.mulf %[[SUM]], %[[SUM]]
// CHECK-NEXT: return %[[SUM]], %[[SQUARE]]
func.func @values_cross_pieces(%x: f32) -> f32 {
  %three = arith.constant 3.0 : f32
  %0 = arith.addf %x, %three : f32
  %1 = arith.mulf %0, %0 : f32
  %2 = arith.mulf %1, %1 : f32
  %3 = arith.mulf %2, %2 : f32
  %4 = arith.mulf %3, %3 : f32
  %5 = arith.mulf %4, %4 : f32
  %6 = arith.mulf %5, %5 : f32
  %7 = arith.subf %6, %0 : f32
  return %7 : f32
}

// -----

// CHECK-LABEL: func @fewer_than_four_pieces_stay
// CHECK-COUNT-7: arith.mulf
// CHECK-NEXT: return
// CHECK-NOT: func private
func.func @fewer_than_four_pieces_stay(%x: f32) -> f32 {
  %0 = arith.mulf %x, %x : f32
  %1 = arith.mulf %0, %0 : f32
  %2 = arith.mulf %1, %1 : f32
  %3 = arith.mulf %2, %2 : f32
  %4 = arith.mulf %3, %3 : f32
  %5 = arith.mulf %4, %4 : f32
  %6 = arith.mulf %5, %5 : f32
  return %6 : f32
}

// -----

// CHECK-LABEL: func @branch_is_split_and_its_scratch_stays
// CHECK: scf.if
// CHECK-NEXT: %[[SCRATCH:.*]] = piton.alloc scratch
// CHECK-COUNT-4: call @{{.*}}(%arg1, %[[SCRATCH]])
// CHECK-NEXT: }
func.func @branch_is_split_and_its_scratch_stays(%c: i1, %at: i64) {
  %bytes = arith.constant 256 : i64
  scf.if %c {
    %a = piton.alloc scratch %bytes
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
    piton.store %at : i64, %a[%at]
  }
  return
}

// -----

// CHECK-LABEL: func @nothing_moves_before_memory_is_planned
// CHECK-COUNT-8: piton.store
// CHECK-NEXT: return
// CHECK-NOT: func private
func.func @nothing_moves_before_memory_is_planned(%at: i64) {
  %bytes = arith.constant 256 : i64
  %a = piton.alloc %bytes
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  piton.store %at : i64, %a[%at]
  return
}
