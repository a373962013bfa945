// The output of a blank launch is not copied from its operand, nor filled with zeros.
// RUN: piton-opt %s --nd-decompose | FileCheck %s
// RUN: piton-run %s --entry=given --check --input=8xf32=5 --expect=8xf32=1 --expect=8xf32=5
// RUN: piton-run %s --entry=left_out --check --expect=8xf32=1
!local = !lt.tensor<8xf32, veccalc>

func.func private @ones(%y: memref<8xf32> {piton.out}) {
  %one = arith.constant 1.0 : f32
  %t = lt.alloc : !local
  lt.duplicate %t, %one count(8) : !local, f32
  lt.data_copy %y, %t count(8) : memref<8xf32>, !local
  return
}

// CHECK-LABEL: @given
// CHECK: %[[EMPTY:.*]] = tensor.empty()
// CHECK: piton.run_blocks {{.*}}%[[EMPTY]]
func.func @given(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %y = nd.launch %x {kernel = @ones, blank = true} : (tensor<8xf32>) -> tensor<8xf32>
  return %y, %x : tensor<8xf32>, tensor<8xf32>
}

// CHECK-LABEL: @left_out
// CHECK: %[[EMPTY:.*]] = tensor.empty()
// CHECK: piton.run_blocks {{.*}}%[[EMPTY]]
func.func @left_out() -> tensor<8xf32> {
  %y = nd.launch {kernel = @ones, blank = true} : () -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @not_blank
// CHECK-NOT: tensor.empty
// CHECK: piton.run_blocks {{.*}}%arg0
func.func @not_blank(%x: tensor<8xf32>) -> tensor<8xf32> {
  %y = nd.launch %x {kernel = @ones} : (tensor<8xf32>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
