// Reductions along a row, and the ops around them, become one kernel. A column would not stay in
// cache, so its reduction ends a kernel.
//
// RUN: piton-opt %s --piton-form-kernels | FileCheck %s --implicit-check-not=piton.dispatch

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#column = affine_map<(i, j) -> (j)>
#along_rows = {indexing_maps = [#id, #row], iterator_types = ["parallel", "reduction"]}
#by_row = {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]}
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
#along_columns = {indexing_maps = [#id, #column], iterator_types = ["reduction", "parallel"]}
#by_column = {indexing_maps = [#id, #column, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<96x96xf32>
!v = tensor<96xf32>
!open = tensor<?x96xf32>
!sums = tensor<?xf32>

// CHECK-LABEL: func @softmax(
// CHECK: piton.dispatch
func.func @softmax(%x: !m) -> !m {
  %empty = tensor.empty() : !m
  %least = arith.constant 0xFF800000 : f32
  %lows_empty = tensor.empty() : !v
  %lows = linalg.fill ins(%least : f32) outs(%lows_empty : !v) -> !v
  %peak = linalg.generic #along_rows ins(%x : !m) outs(%lows : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.maximumf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  %shifted = linalg.generic #by_row ins(%x, %peak : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  %power = linalg.generic #unary ins(%shifted : !m) outs(%empty : !m) {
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
  %y = linalg.generic #by_row ins(%power, %total : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}

// CHECK-LABEL: func @unknown_row_count(
// CHECK: piton.dispatch
func.func @unknown_row_count(%any: !open, %n: i64) -> !open {
  %x = piton.reshape %any sizes(%n) : !open -> !open
  %rows = arith.index_cast %n : i64 to index
  %zero = arith.constant 0.0 : f32
  %unset = tensor.empty(%rows) : !sums
  %zeros = linalg.fill ins(%zero : f32) outs(%unset : !sums) -> !sums
  %total = linalg.generic #along_rows ins(%x : !open) outs(%zeros : !sums) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !sums
  %empty = tensor.empty(%rows) : !open
  %y = linalg.generic #by_row ins(%x, %total : !open, !sums) outs(%empty : !open) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !open
  return %y : !open
}

// CHECK-LABEL: func @columns(
// CHECK: %[[TOTAL:.*]] = piton.dispatch
// CHECK: piton.dispatch {{.*}} ins({{.*}}%[[TOTAL]]
func.func @columns(%x: !m) -> !m {
  %zero = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : !v
  %zeros = linalg.fill ins(%zero : f32) outs(%zeros_empty : !v) -> !v
  %total = linalg.generic #along_columns ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  %empty = tensor.empty() : !m
  %y = linalg.generic #by_column ins(%x, %total : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.divf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}
