// Long rows are taken in turn, with a count, and a value for each row is read as a scalar.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<4096xf32, veccalc>
!column = !lt.tensor<8xf32, veccalc>

// CHECK: scf.for %[[ROW:.*]] = %c0 to %c4 step %c1
// CHECK:   %[[SCALE:.*]] = lt.get_value %arg2 at(%[[ROW]])
// CHECK:   lt.muls %{{.*}}, %{{.*}}, %[[SCALE]] count(1000)
func.func private @kernel(%y: !tile, %x: !tile, %scales: !column) {
  %c4 = arith.constant 4 : index
  %c1000 = arith.constant 1000 : index
  %c1024 = arith.constant 1024 : index
  piton.local_map %y from(%x, %scales) ["each", "column"] shape(%c4, %c1000) pitch(%c1024)
      within(4, 1024) : !tile(!tile, !column) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.mulf %a, %b : f32
    piton.local_yield %c : f32
  }
  return
}
