// The lanes run across the reduced rows, of which `registers` are added at once.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s --implicit-check-not='reduce ['

#id = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#along_columns = {indexing_maps = [#id, #column], iterator_types = ["reduction", "parallel"]}
!m = tensor<60x4000xf32>
!v = tensor<4000xf32>

piton.kernel private @sums(%x: !m, %out: !v) -> !v
    attributes {schedule = #piton.schedule<columns, tile = [60, 200], registers = [3]>} {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : !v) -> !v
  %y = linalg.generic #along_columns ins(%x : !m) outs(%zeros : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// CHECK: piton.parallel %c20_i64
// CHECK: piton.lanes %c200_i64
// CHECK: piton.read %arg0[
// CHECK-NOT: piton.write
// CHECK: piton.read %arg0[
// CHECK-NOT: piton.write
// CHECK: piton.read %arg0[
// CHECK-NOT: piton.read %arg0[
// CHECK: piton.write
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @sums ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
