// RUN: piton-opt %s --lt-expand-for-device | FileCheck %s --implicit-check-not=lt.matmul
!t = !lt.tensor<256xf32, veccalc>

// CHECK-LABEL: @aligned_rows_are_vectors
// CHECK: lt.duplicate {{.*}} count(16)
// CHECK: lt.axpy {{.*}} count(16)
// CHECK-NOT: lt.set_value
func.func @aligned_rows_are_vectors(%c: !t, %a: !t, %b: !t) {
  lt.matmul %c, %a, %b shape(3, 16, 5) : !t, !t, !t
  return
}

// CHECK-LABEL: @other_rows_are_scalars
// CHECK-NOT: lt.axpy
// CHECK: lt.set_value
func.func @other_rows_are_scalars(%c: !t, %a: !t, %b: !t) {
  lt.matmul %c, %a, %b shape(3, 7, 5) : !t, !t, !t
  return
}

// CHECK-LABEL: @the_run_chooses
// CHECK: scf.if
// CHECK: lt.axpy
// CHECK: } else {
// CHECK: lt.set_value
func.func @the_run_chooses(%c: !t, %a: !t, %b: !t, %n: index) {
  lt.matmul %c, %a, %b shape(3, %n, 5) : !t, !t, !t
  return
}

// CHECK-LABEL: @accumulating_clears_nothing
// CHECK-NOT: lt.duplicate
// CHECK: lt.axpy
func.func @accumulating_clears_nothing(%c: !t, %a: !t, %b: !t) {
  lt.matmul %c, %a, %b shape(3, 16, 5) mode(accumulate) : !t, !t, !t
  return
}
