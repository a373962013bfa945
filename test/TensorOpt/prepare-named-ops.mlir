// Named ops become `linalg.generic`, except for `linalg.fill`.
//
// RUN: piton-opt %s --piton-prepare-linalg --mlir-print-local-scope | FileCheck %s

!m = tensor<8x8xf32>

// CHECK-LABEL: func @matmul(
// CHECK: %[[ZEROS:.*]] = linalg.fill
// CHECK-NEXT: %[[Y:.*]] = linalg.generic
// CHECK-SAME: ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : {{.*}}) outs(%[[ZEROS]] :
// CHECK-NOT: linalg.generic
// CHECK: return %[[Y]]
func.func @matmul(%x: !m, %w: !m) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !m
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !m) -> !m
  %y = linalg.matmul ins(%x, %w : !m, !m) outs(%zeros : !m) -> !m
  return %y : !m
}

// CHECK-LABEL: func @transpose(
// CHECK: linalg.generic {{.*}}(d0, d1) -> (d1, d0)
// CHECK-NEXT: ^bb0(%[[IN:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT: linalg.yield %[[IN]]
func.func @transpose(%x: !m) -> !m {
  %empty = tensor.empty() : !m
  %y = linalg.transpose ins(%x : !m) outs(%empty : !m) permutation = [1, 0]
  return %y : !m
}
