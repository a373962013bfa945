// A kernel's ops run in one loop over the lanes of a tile, and threads share the tiles. With
// `plain`, one thread takes all.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s --implicit-check-not=piton.alloc \
// RUN:   --implicit-check-not=piton.kernel --implicit-check-not=piton.lanes
// RUN: sed 's/<elementwise, .*>/<plain>/' %s | piton-opt --piton-tile-kernels \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=piton.parallel

#id = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<1000x500xf32>

piton.kernel private @chain(%x: !m, %out: !m) -> !m
    attributes {schedule = #piton.schedule<elementwise, tile = [1, 2000]>} {
  %empty = tensor.empty() : !m
  %power = linalg.generic #unary ins(%x : !m) outs(%empty : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !m
  %y = linalg.generic #unary ins(%power : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: piton.parallel %c250_i64
// CHECK: piton.lanes %c2000_i64
// CHECK: %[[X:.*]] = piton.read %arg0[
// CHECK-NEXT: %[[POWER:.*]] = math.exp %[[X]]
// CHECK-NEXT: %[[Y:.*]] = arith.negf %[[POWER]]
// CHECK-NEXT: piton.write %[[Y]], %arg1[
// PLAIN: piton.lanes
// PLAIN: math.exp
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @chain ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
