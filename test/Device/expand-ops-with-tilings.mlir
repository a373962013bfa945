// RUN: piton-opt %s --lt-expand-for-device | FileCheck %s --implicit-check-not=lt.top_k --implicit-check-not=lt.unpad
// The vendor's forms of these need a tiling from the host, so they become scalar loops.
!f = !lt.tensor<64xf32, veccalc>
!i = !lt.tensor<64xi32, veccalc>

// CHECK-LABEL: @ranks
// CHECK-SAME: (%[[BEST:.*]]: !{{.*}}, %[[WHERE:.*]]: !{{.*}}, %[[X:.*]]: !
// CHECK: lt.get_value %[[X]]
// CHECK: lt.set_value %[[BEST]]
// CHECK: lt.set_value %[[WHERE]]
func.func @ranks(%best: !f, %where: !i, %x: !f) {
  lt.top_k %best, %where, %x shape(1, 32) count(4) : !f, !i, !f
  return
}

// CHECK-LABEL: @unpads
// CHECK-COUNT-2: scf.for
// CHECK: %[[ELEMENT:[^ ]*]] = lt.get_value
// CHECK: lt.set_value %{{.*}}, %[[ELEMENT]]
func.func @unpads(%y: !f, %x: !f) {
  lt.unpad %y, %x shape(2, 8) pad(0, 3) : !f, !f
  return
}
