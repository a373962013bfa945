// Short rows take a repeat each, and a value for each row is spread over a data block first.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<1792xf32, veccalc>
!column = !lt.tensor<32xf32, veccalc>

// CHECK-NOT: scf.for
// CHECK: lt.brcb %[[BLOCKS:.*]], %arg2 repeat(4)
// CHECK-NEXT: lt.sub %arg0, %arg1, %[[BLOCKS]] mask(50) repeat(32) strides(1, 1, 0, 7, 7, 1)
func.func private @kernel(%y: !tile, %x: !tile, %peaks: !column) {
  %c32 = arith.constant 32 : index
  %c50 = arith.constant 50 : index
  %c56 = arith.constant 56 : index
  piton.local_map %y from(%x, %peaks) ["each", "column"] shape(%c32, %c50) pitch(%c56)
      within(32, 56) : !tile(!tile, !column) {
  ^bb0(%a: f32, %b: f32):
    %c = arith.subf %a, %b : f32
    piton.local_yield %c : f32
  }
  return
}
