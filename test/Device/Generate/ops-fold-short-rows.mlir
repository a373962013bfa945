// One op sums many short rows, and its mask leaves out their padding.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<1792xf32, veccalc>
!result = !lt.tensor<32xf32, veccalc>

// CHECK-NOT: scf.for
// CHECK: lt.whole_reduce_sum %arg0, %arg1 mask(50) repeat(32) strides(1, 1, 7)
func.func private @kernel(%y: !result, %x: !tile) {
  %c32 = arith.constant 32 : index
  %c50 = arith.constant 50 : index
  %c56 = arith.constant 56 : index
  piton.local_fold <add> %y from %x axis 1 shape(%c32, %c50) pitch(%c56)
      within(32, 56) : !result, !tile
  return
}
