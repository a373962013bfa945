// The vector pipe cannot divide integers.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<104xi32, veccalc>

// CHECK: scf.for %[[I:.*]] = %c0 to %c100 step %c1
// CHECK:   %[[A:.*]] = lt.get_value %arg1 at(%[[I]])
// CHECK:   %[[B:.*]] = lt.get_value %arg2 at(%[[I]])
// CHECK:   %[[QUOTIENT:.*]] = arith.divsi %[[A]], %[[B]]
// CHECK:   lt.set_value %arg0, %[[QUOTIENT]] at(%[[I]])
func.func private @kernel(%y: !tile, %x: !tile, %z: !tile) {
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %c104 = arith.constant 104 : index
  piton.local_map %y from(%x, %z) ["each", "each"] shape(%c1, %c100) pitch(%c104)
      within(1, 104) : !tile(!tile, !tile) {
  ^bb0(%a: i32, %b: i32):
    %c = arith.divsi %a, %b : i32
    piton.local_yield %c : i32
  }
  return
}
