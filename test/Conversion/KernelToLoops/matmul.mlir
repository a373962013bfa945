// A product runs in tiles of the schedule's registers, and what follows it is applied to each tile
// before that is stored.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s --implicit-check-not=piton.parallel

#lhs = affine_map<(i, j, k) -> (i, k)>
#rhs = affine_map<(i, j, k) -> (k, j)>
#sums = affine_map<(i, j, k) -> (i, j)>
#id = affine_map<(i, j) -> (i, j)>
#matmul = {indexing_maps = [#lhs, #rhs, #sums],
           iterator_types = ["parallel", "parallel", "reduction"]}
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<256x256xf32>

piton.kernel private @layer(%x: !m, %w: !m, %out: !m) -> !m
    attributes {schedule = #piton.schedule<matmul, tile = [64, 32, 256], registers = [4, 32]>} {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !m
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !m) -> !m
  %product = linalg.generic #matmul ins(%x, %w : !m, !m) outs(%zeros : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %p = arith.mulf %a, %b : f32
    %r = arith.addf %acc, %p : f32
    linalg.yield %r : f32
  } -> !m
  %y = linalg.generic #unary ins(%product : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.tanh %a : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: piton.parallel
// CHECK: piton.matmul_tile 4 by 32 of f32
// CHECK: %[[Y:.*]] = math.tanh
// CHECK-NEXT: piton.write %[[Y]], %arg2[
func.func @main(%x: !piton.buffer, %w: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @layer ins(%x, %w : !piton.buffer, !piton.buffer) outs(%y : !piton.buffer)
  return
}
