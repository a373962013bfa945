// An op has at most 255 repeats, so 600 short rows take several.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<9600xf32, veccalc>
!row = !lt.tensor<16xf32, veccalc>

// CHECK: scf.for %[[ROW:.*]] = %c0 to %c600 step %c255
// CHECK:   %[[LEFT:.*]] = arith.subi %c600, %[[ROW]]
// CHECK:   %[[REPEATS:.*]] = arith.minsi %[[LEFT]], %c255
// CHECK:   lt.add %{{.*}}, %{{.*}}, %arg2 mask(16) repeat(%[[REPEATS]]) strides(1, 1, 1, 2, 2, 0)
func.func private @kernel(%y: !tile, %x: !tile, %bias: !row) {
  %c16 = arith.constant 16 : index
  %c600 = arith.constant 600 : index
  piton.local_map %y from(%x, %bias) ["each", "row"] shape(%c600, %c16) pitch(%c16)
      within(600, 16) : !tile(!tile, !row) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    piton.local_yield %c : f32
  }
  return
}
