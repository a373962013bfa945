// What follows a matrix product joins its kernel. What makes a factor does not.
//
// RUN: piton-opt %s --piton-form-kernels \
// RUN:   | FileCheck %s --implicit-check-not=piton.dispatch --implicit-check-not='piton.kernel private'

#id = affine_map<(i, j) -> (i, j)>
#lhs = affine_map<(i, j, k) -> (i, k)>
#rhs = affine_map<(i, j, k) -> (k, j)>
#sums = affine_map<(i, j, k) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#matmul = {indexing_maps = [#lhs, #rhs, #sums],
           iterator_types = ["parallel", "parallel", "reduction"]}
#by_column = {indexing_maps = [#id, #column, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<96x96xf32>

// CHECK: piton.kernel private @[[FACTOR:[a-z_0-9]+]](
// CHECK: math.exp
// CHECK: piton.kernel private @[[PRODUCT:[a-z_0-9]+]](
// CHECK: arith.mulf
// CHECK: math.tanh
// CHECK: func @layer(
// CHECK: %[[POWER:.*]] = piton.dispatch @[[FACTOR]]
// CHECK: piton.dispatch @[[PRODUCT]] ins({{.*}}%[[POWER]]
func.func @layer(%x: !m, %w: !m, %bias: tensor<96xf32>) -> !m {
  %empty = tensor.empty() : !m
  %power = linalg.generic #unary ins(%x : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !m
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !m) -> !m
  %product = linalg.generic #matmul ins(%power, %w : !m, !m) outs(%zeros : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %p = arith.mulf %a, %b : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> !m
  %sum = linalg.generic #by_column ins(%product, %bias : !m, tensor<96xf32>) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  %y = linalg.generic #unary ins(%sum : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.tanh %a : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}
