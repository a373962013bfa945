// --bench shows the first call's outputs and printing, and ends with one line of figures.
//
// RUN: piton-run %s --input=1xi32=0 --input=i32=-1 --bench | FileCheck %s --match-full-lines
// CHECK:      called
// CHECK-NEXT: output 0: 1xi32 =
// CHECK-NEXT: [1]
// CHECK-NEXT: bench: median_ns={{[0-9]+}} min_ns={{[0-9]+}} compile_ms={{[0-9]+}}
// CHECK-NOT:  {{.+}}
//
// RUN: %fails 1 piton-run %s --input=1xi32=0 --input=i32=3 --bench | FileCheck %s --check-prefix=LATER --implicit-check-not=median_ns
// LATER: error: {{.*}}the count ran out
// LATER: error: that was in a repeated call

func.func @main(%calls: memref<1xi32> {piton.out}, %limit: i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %before = memref.load %calls[%zero] : memref<1xi32>
  %allowed = arith.cmpi ne, %before, %limit : i32
  cf.assert %allowed, "the count ran out"
  %after = arith.addi %before, %one : i32
  memref.store %after, %calls[%zero] : memref<1xi32>
  vector.print str "called\n"
  return
}
