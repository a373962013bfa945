// A value that a loop carries has neither the range nor the alignment of the loop's counter.
// RUN: not piton-run %s --input=index=96 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: not piton-run %s --input=index=3 2>&1 | FileCheck %s --check-prefix=ALIGNMENT

func.func @main(%stride: index) {
  %zero = arith.constant 0 : index
  %step = arith.constant 8 : index
  %end = arith.constant 32 : index
  %one = arith.constant 1.0 : f32
  %t = lt.alloc : !lt.tensor<64xf32, veccalc>
  %last = scf.for %counter = %zero to %end step %step iter_args(%at = %zero) -> index {
    // BOUNDS: :[[@LINE+1]]:13: error: {{.*}} offset(96) {{.*}} [bounds fault]
    %part = lt.slice %t offset(%at) : !lt.tensor<64xf32, veccalc> -> !lt.tensor<8xf32, veccalc>
    // ALIGNMENT: :[[@LINE+1]]:5: error: {{.*}} [alignment fault]
    lt.duplicate %part, %one count(8) : !lt.tensor<8xf32, veccalc>, f32
    %next = arith.addi %at, %stride : index
    scf.yield %next : index
  }
  return
}
