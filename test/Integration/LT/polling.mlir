// Waiting for a flag in global memory is a race. It ends on one thread, and the checker names it.
// RUN: piton-run %s --blocks=3 --threads=1 --expect=1xi32=7
// RUN: piton-run %s --blocks=3 --threads=2 --expect=1xi32=7 -O0
// RUN: not piton-run %s --blocks=3 --check 2>&1 | FileCheck %s

func.func @main(%flag: memref<1xi32> {piton.out}) {
  %last = arith.constant 2 : index
  %ready = arith.constant 7 : i32
  %block = lt.get_block_idx : index
  %is_last = arith.cmpi eq, %block, %last : index
  scf.if %is_last {
    // CHECK: :[[@LINE+1]]:5: error: {{.*}} [race fault in block 2]
    lt.set_value %flag, %ready at(0) : memref<1xi32>, i32
  }
  scf.while : () -> () {
    %seen = lt.get_value %flag at(0) : memref<1xi32> -> i32
    %waits = arith.cmpi ne, %seen, %ready : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  return
}
