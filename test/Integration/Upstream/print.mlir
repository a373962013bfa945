// A kernel as a test of its own: data in a global, and the answer printed.
//
// RUN: piton-run %s -O0 | FileCheck %s --match-full-lines
// RUN: piton-run %s | FileCheck %s --match-full-lines

!t = !lt.tensor<8xf32, veccalc>
memref.global @data : memref<8xf32> = dense<[-1.0, 3.0, -0.25, 0.0, 1.0e10, -8.0, 0.5, 7.0]>

func.func @main() {
  %zero = arith.constant 0 : index
  %slope = arith.constant 2.0 : f32
  %data = memref.get_global @data : memref<8xf32>
  %t = lt.alloc : !t
  lt.data_copy %t, %data count(8) : !t, memref<8xf32>
  lt.leaky_relu %t, %t, %slope count(8) : !t, !t, f32
  lt.data_copy %data, %t count(8) : memref<8xf32>, !t

  // CHECK: ( -2, 3, -0.5, 0, 1e+10, -16, 0.5, 7 )
  %all = vector.load %data[%zero] : memref<8xf32>, vector<8xf32>
  vector.print %all : vector<8xf32>

  // CHECK-NEXT: slope ( 2, 0 )
  vector.print str "slope "
  vector.print punctuation <open>
  vector.print %slope : f32 punctuation <comma>
  vector.print %zero : index punctuation <close>
  vector.print punctuation <newline>
  return
}
