// A tile of the input is transposed first, in squares of the schedule's side.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s

#turned = affine_map<(i, j) -> (j, i)>
#id = affine_map<(i, j) -> (i, j)>
#transpose = {indexing_maps = [#turned, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<512x512xf32>

piton.kernel private @turn(%x: !m, %out: !m) -> !m
    attributes {schedule = #piton.schedule<transpose, tile = [32, 32], registers = [4]>} {
  %y = linalg.generic #transpose ins(%x : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: piton.parallel %c256_i64
// CHECK: %[[TILE:.*]] = piton.alloc
// CHECK: %[[START:.*]] = piton.advance %[[TILE]][
// CHECK-NOT: piton.lanes
// CHECK: piton.transpose_tile %c32_i64{{.*}} by %c32_i64{{.*}} to(%[[START]], {{.*}} side 4
// CHECK: piton.lanes %c32_i64
// CHECK-NEXT: piton.read %[[TILE]][
// CHECK-NEXT: math.exp
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @turn ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
