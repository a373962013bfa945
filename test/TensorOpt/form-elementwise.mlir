// Element-wise ops become one kernel, which stores only what is needed outside it.
//
// RUN: piton-opt %s --piton-form-kernels | FileCheck %s --implicit-check-not=piton.dispatch

#id = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#by_column = {indexing_maps = [#id, #column, #id], iterator_types = ["parallel", "parallel"]}
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#binary = {indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<64x96xf32>

// CHECK: piton.kernel private @[[CHAIN:[a-z_0-9]+]](
// CHECK: arith.addf
// CHECK-NOT: piton.kernel
// CHECK: math.exp
// CHECK: piton.kernel_yield %{{[0-9]+}} :
// CHECK: func @chain(
// CHECK-NOT: linalg
// CHECK: %[[Y:.*]] = piton.dispatch @[[CHAIN]] ins(
// CHECK-NEXT: return %[[Y]]
func.func @chain(%x: !m, %bias: tensor<96xf32>) -> !m {
  %empty = tensor.empty() : !m
  %sum = linalg.generic #by_column ins(%x, %bias : !m, tensor<96xf32>) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  %y = linalg.generic #unary ins(%sum : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}

// CHECK: math.exp
// CHECK-NOT: math.exp
// CHECK: piton.kernel_yield %{{[0-9]+}}, %{{[0-9]+}} :
// CHECK: func @two_outputs(
// CHECK: %[[BOTH:.*]]:2 = piton.dispatch
// CHECK-NEXT: return %[[BOTH]]#1, %[[BOTH]]#0
func.func @two_outputs(%x: !m) -> (!m, !m) {
  %empty = tensor.empty() : !m
  %power = linalg.generic #unary ins(%x : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  %sum = linalg.generic #binary ins(%power, %x : !m, !m) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  %product = linalg.generic #binary ins(%power, %x : !m, !m) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  return %sum, %product : !m, !m
}
