// Long rows are summed in turn.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<4096xf32, veccalc>
!result = !lt.tensor<8xf32, veccalc>

// CHECK: scf.for %[[ROW:.*]] = %c0 to %c4 step %c1
// CHECK:   %[[SUM:.*]] = lt.slice %arg0 offset(%[[ROW]])
// CHECK:   lt.reduce_sum %[[SUM]], {{.*}} count(1000)
func.func private @kernel(%y: !result, %x: !tile) {
  %c4 = arith.constant 4 : index
  %c1000 = arith.constant 1000 : index
  %c1024 = arith.constant 1024 : index
  piton.local_fold <add> %y from %x axis 1 shape(%c4, %c1000) pitch(%c1024)
      within(4, 1024) : !result, !tile
  return
}
