// Blocks 3 to 15 all fault. Block 3 gets there last, yet its fault is the one on every run.
//
// RUN: for threads in 1 2 4 4 16 16; do not piton-run %s --blocks=16 --threads=$threads; done 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error:

func.func @main(%x: memref<3xi32> {piton.out}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %long = arith.constant 100000 : index
  %seed = arith.constant 0.5 : f32
  %block = lt.get_block_idx : index
  %is_slow = arith.cmpi eq, %block, %c3 : index
  %steps = arith.select %is_slow, %long, %c0 : index
  %delayed = scf.for %i = %c0 to %steps step %c1 iter_args(%v = %seed) -> f32 {
    %next = math.cos %v : f32
    scf.yield %next : f32
  }
  // Printing keeps the loop from being removed.
  vector.print %delayed : f32
  // CHECK-COUNT-6: .mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}has at(3) in a view of 3 elements
  %unused = lt.get_value %x at(%block) : memref<3xi32> -> i32
  return
}
