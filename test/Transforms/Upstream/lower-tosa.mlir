// `tosa` becomes `linalg` that keeps its op's name, and nothing else is folded.
//
// RUN: piton-opt %s --piton-lower-tosa --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not='= tosa.'

// CHECK-LABEL: func @elementwise(
// CHECK: linalg.generic
// CHECK: math.exp {{.*}} loc("piton.op:tosa.exp"(
func.func @elementwise(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = tosa.exp %x : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @shapes_go(
// CHECK: tensor.collapse_shape
func.func @shapes_go(%x: tensor<2x2xf32>) -> tensor<4xf32> {
  %shape = tosa.const_shape {values = dense<4> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.reshape %x, %shape : (tensor<2x2xf32>, !tosa.shape<1>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: func @an_unused_fault_stays(
// CHECK: arith.divsi %arg0, %arg0
func.func @an_unused_fault_stays(%n: i32) {
  %unused = arith.divsi %n, %n : i32
  return
}
