// RUN: not piton-run %s --check 2>&1 | FileCheck %s

func.func private @both_write(%y: memref<1xi32> {piton.out}) {
  %one = arith.constant 1 : i32
  // CHECK: :[[@LINE+1]]:3: error: {{.*}} which block 0 also writes [race fault in block 1]
  lt.set_value %y, %one at(0) : memref<1xi32>, i32
  return
}

func.func @main() -> tensor<1xi32> {
  // CHECK: :[[@LINE+1]]:8: note: that is in block 1 of this launch
  %y = nd.launch {kernel = @both_write, blocks = 2} : () -> tensor<1xi32>
  return %y : tensor<1xi32>
}
