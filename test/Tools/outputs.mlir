// The outputs are the results, then the piton.out arguments.
//
// RUN: piton-run %s --input=2xi32=5 --input=2xi32=6 | FileCheck %s --match-full-lines
// CHECK:      output 0: i32 = 6
// CHECK-NEXT: output 1: 2xi32 =
// CHECK-NEXT: [6, 6]
// CHECK-NEXT: output 2: 2xi32 =
// CHECK-NEXT: [5, 6]
// CHECK-NOT:  {{.+}}
//
// RUN: %fails 1 piton-run %s --input=2xi32=5 --input=2xi32=6 --expect=i32=6 | FileCheck %s --check-prefix=COUNT -DFLAG=expect
// RUN: %fails 1 piton-run %s --input=2xi32=5 --input=2xi32=6 --output=%t.npy | FileCheck %s --check-prefix=COUNT -DFLAG=output
// COUNT: error: 'main' has 3 output(s), but --[[FLAG]] is given 1 time(s)

func.func @main(%out: memref<2xi32> {piton.out}, %in: memref<2xi32>) -> (i32, memref<2xi32>) {
  %one = arith.constant 1 : index
  %value = memref.load %in[%one] : memref<2xi32>
  memref.store %value, %out[%one] : memref<2xi32>
  return %value, %in : i32, memref<2xi32>
}
