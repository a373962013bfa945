// Each row is swept twice, and what is costly in the first sweep is kept for the second.
//
// RUN: piton-opt %s --piton-tile-kernels \
// RUN:   | FileCheck %s --implicit-check-not=math.exp --implicit-check-not=piton.parallel

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#along_rows = {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}
#by_row = {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<1000x96xf32>
!v = tensor<1000xf32>

piton.kernel private @shares(%x: !m, %out: !m) -> !m
    attributes {schedule = #piton.schedule<rows, tile = [5, 96]>} {
  %empty = tensor.empty() : !m
  %power = linalg.generic #unary ins(%x : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !v
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !v) -> !v
  %total = linalg.generic #along_rows ins(%power : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  %y = linalg.generic #by_row ins(%power, %total : !m, !v) outs(%out : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: piton.parallel %c200_i64
// CHECK: %[[TOTAL:.*]] = piton.lanes %c96_i64{{.*}} reduce ["add"]
// CHECK: %[[POWER:.*]] = math.exp
// CHECK: piton.write %[[POWER]], %[[ROW:[0-9]+]][
// CHECK: piton.lanes %c96_i64
// CHECK: %[[KEPT:.*]] = piton.read %[[ROW]][
// CHECK: arith.divf %[[KEPT]], %[[TOTAL]]
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @shares ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
