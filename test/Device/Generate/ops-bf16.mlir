// The vector pipe has no arithmetic on bf16, so that goes through f32.
// RUN: piton-opt %s --lt-choose-ops | FileCheck %s
!tile = !lt.tensor<512xbf16, veccalc>

// CHECK-DAG: lt.cast %[[X:.*]], %arg1 round(none) count(512) : !lt.tensor<{{.*}}xf32, veccalc>
// CHECK-DAG: lt.cast %[[Z:.*]], %arg2 round(none) count(512) : !lt.tensor<{{.*}}xf32, veccalc>
// CHECK: lt.add %{{.*}}, %[[X]], %[[Z]] count(512)
// CHECK: lt.cast %arg0, %{{.*}} round(rint) count(512)
func.func private @kernel(%y: !tile, %x: !tile, %z: !tile) {
  %c1 = arith.constant 1 : index
  %c512 = arith.constant 512 : index
  piton.local_map %y from(%x, %z) ["each", "each"] shape(%c1, %c512) pitch(%c512)
      within(1, 512) : !tile(!tile, !tile) {
  ^bb0(%a: bf16, %b: bf16):
    %c = arith.addf %a, %b : bf16
    piton.local_yield %c : bf16
  }
  return
}
