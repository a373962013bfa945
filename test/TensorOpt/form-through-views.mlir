// A reshape, a transpose or a slice between two ops does not end a kernel.
//
// RUN: piton-opt %s --piton-form-kernels \
// RUN:   | FileCheck %s --implicit-check-not=piton.dispatch --implicit-check-not='piton.kernel private'

#line = affine_map<(i) -> (i)>
#turned = affine_map<(i, j) -> (j, i)>
#id = affine_map<(i, j) -> (i, j)>
#odd = affine_map<(i, j) -> (2 * i, j + 1)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
#transpose = {indexing_maps = [#turned, #id], iterator_types = ["parallel", "parallel"]}
#slice = {indexing_maps = [#odd, #id], iterator_types = ["parallel", "parallel"]}
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!flat = tensor<6144xf32>
!m = tensor<64x96xf32>
!t = tensor<96x64xf32>
!s = tensor<48x63xf32>

// CHECK: piton.kernel private
// CHECK: math.exp
// CHECK: piton.reshape
// CHECK: arith.negf
// CHECK: func @views(
// CHECK: piton.dispatch
func.func @views(%x: !flat) -> !s {
  %empty_flat = tensor.empty() : !flat
  %power = linalg.generic #vector ins(%x : !flat) outs(%empty_flat : !flat) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !flat
  %matrix = piton.reshape %power : !flat -> !m
  %empty_t = tensor.empty() : !t
  %turned = linalg.generic #transpose ins(%matrix : !m) outs(%empty_t : !t) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> !t
  %empty = tensor.empty() : !s
  %part = linalg.generic #slice ins(%turned : !t) outs(%empty : !s) {
  ^bb0(%a: f32, %acc: f32):
    linalg.yield %a : f32
  } -> !s
  %y = linalg.generic #unary ins(%part : !s) outs(%empty : !s) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> !s
  return %y : !s
}
