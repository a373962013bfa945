// What follows a matrix product is applied to each tile of it, before that is stored.
//
// The tensors are over 10 MB, so a kernel is a `piton.parallel`, and a full-size temporary would be
// one more `new_tensor`, or a `piton.alloc` whose size has eight digits.
//
// RUN: piton-opt %s --convert-linalg-to-piton | FileCheck %s --implicit-check-not=piton.parallel \
// RUN:   --implicit-check-not=new_tensor --implicit-check-not='piton.alloc {{.*c[0-9]{8}.*}}'

!m = tensor<65536x96xf32>
!out = tensor<65536x80xf32>

// CHECK-LABEL: func @epilogue(
// CHECK: %[[OUT:.*]] = piton.call "new_tensor"
// CHECK: piton.parallel
// CHECK: call @multiply
// CHECK: %[[SUM:.*]] = arith.addf
// CHECK-NEXT: %[[Y:.*]] = math.tanh %[[SUM]]
// CHECK-NEXT: piton.write %[[Y]], %[[OUT]][
func.func @epilogue(%a: !m, %b: tensor<96x80xf32>, %bias: tensor<80xf32>) -> !out {
  %product = nd.matmul %a, %b : (!m, tensor<96x80xf32>) -> !out
  %sum = nd.add %product, %bias : (!out, tensor<80xf32>) -> !out
  %y = nd.tanh %sum : (!out) -> !out
  return %y : !out
}
