// The lanes run along the long axis, once for each channel, and the planes are then woven together.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s

#turned = affine_map<(i, j) -> (j, i)>
#id = affine_map<(i, j) -> (i, j)>
#transpose = {indexing_maps = [#turned, #id], iterator_types = ["parallel", "parallel"]}
!planes = tensor<3x4000xf32>
!pixels = tensor<4000x3xf32>

piton.kernel private @weave(%x: !planes, %out: !pixels) -> !pixels
    attributes {schedule = #piton.schedule<interleave, tile = [1, 200]>} {
  %y = linalg.generic #transpose ins(%x : !planes) outs(%out : !pixels) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !pixels
  piton.kernel_yield %y : !pixels
}

// CHECK: piton.lanes %c200_i64
// CHECK-COUNT-3: math.exp
// CHECK: piton.interleave %c200_i64{{.*}} of f32 from(%{{[0-9]+}}, %{{[0-9]+}}, %{{[0-9]+}}) to
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @weave ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
