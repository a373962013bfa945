// With too few rows for the threads, a row is swept twice in one kernel only if the target's second
// cache holds it.
//
// REQUIRES: x86_64
// RUN: piton-opt %s --piton-set-target=cpu=haswell --piton-form-kernels \
// RUN:   | grep piton.dispatch | count 2
// RUN: piton-opt %s --piton-set-target=cpu=sapphirerapids --piton-form-kernels \
// RUN:   | grep piton.dispatch | count 1

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#along_rows = {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}
#by_row = {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<2x100000xf32>
!v = tensor<2xf32>

func.func @normalize(%x: !m) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !v
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !v) -> !v
  %total = linalg.generic #along_rows ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  %empty = tensor.empty() : !m
  %y = linalg.generic #by_row ins(%x, %total : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}
