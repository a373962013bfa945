// A map with a long body prefetches the large inputs that stream past it, and no others.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s --implicit-check-not=piton.prefetch
//
// Neither a short body nor a small input gains from that.
// RUN: sed 's/math.erf/arith.negf/' %s | piton-opt --piton-tile-kernels -o %t.short
// RUN: sed 's/65536x/8x/' %s | piton-opt --piton-tile-kernels -o %t.small
// RUN: not grep piton.prefetch %t.short %t.small

#id = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#by_column = {indexing_maps = [#id, #column, #id], iterator_types = ["parallel", "parallel"]}
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<65536x96xf32>
!v = tensor<96xf32>

piton.kernel private @activate(%x: !m, %bias: !v, %out: !m) -> !m
    attributes {schedule = #piton.schedule<elementwise, tile = [42, 96]>} {
  %empty = tensor.empty() : !m
  %sum = linalg.generic #by_column ins(%x, %bias : !m, !v) outs(%empty : !m) {
  ^bb0(%a: f32, %b: f32, %acc: f32):
    %r = arith.addf %a, %b : f32
    linalg.yield %r : f32
  } -> !m
  %y = linalg.generic #unary ins(%sum : !m) outs(%out : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.erf %a : f32
    linalg.yield %r : f32
  } -> !m
  piton.kernel_yield %y : !m
}

// CHECK: piton.lanes
// CHECK: piton.prefetch %arg0[{{.*}} stride 4
// CHECK: math.erf
func.func @main(%x: !piton.buffer, %bias: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @activate ins(%x, %bias : !piton.buffer, !piton.buffer) outs(%y : !piton.buffer)
  return
}
