// RUN: piton-opt %s --lt-expand-for-device | FileCheck %s --implicit-check-not=lt.softmax
!f = !lt.tensor<256xf32, veccalc>
!h = !lt.tensor<256xf16, veccalc>

// CHECK-LABEL: @row_by_row
// CHECK: scf.for
// CHECK-NOT: lt.cast
// CHECK: lt.reduce_max {{.*}} count(50)
// CHECK: lt.adds
// CHECK: lt.exp
// CHECK: lt.reduce_sum {{.*}} count(50)
// CHECK: lt.muls
func.func @row_by_row(%y: !f, %x: !f) {
  lt.softmax %y, %x shape(4, 50) pitch(64) : !f, !f
  return
}

// CHECK-LABEL: @halves_are_widened
// CHECK: lt.cast %[[WIDE:.*]], %{{.*}} round(none)
// CHECK: lt.exp %[[WIDE]], %[[WIDE]] {{.*}}xf32
// CHECK: lt.cast %{{.*}}, %[[WIDE]] round(rint)
func.func @halves_are_widened(%y: !h, %x: !h) {
  lt.softmax %y, %x shape(4, 64) : !h, !h
  return
}
