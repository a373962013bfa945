// A kernel with several dispatches becomes one function, unless it is tiny.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s --implicit-check-not=math.exp
// RUN: sed 's/4096x/4x/' %s | piton-opt --piton-tile-kernels \
// RUN:   | FileCheck %s --check-prefix=TINY --implicit-check-not=call

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<4096xf32>

// CHECK: func.func private @power(
// CHECK: math.exp
piton.kernel private @power(%x: !v, %out: !v) -> !v
    attributes {schedule = #piton.schedule<elementwise, tile = [1, 1024]>} {
  %y = linalg.generic #vector ins(%x : !v) outs(%out : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// CHECK: func @main(
// CHECK-NEXT: call @power(%arg0, %arg1)
// CHECK-NEXT: call @power(%arg1, %arg2)
// TINY: func @main(
// TINY-COUNT-2: math.exp
func.func @main(%x: !piton.buffer, %y: !piton.buffer, %z: !piton.buffer) {
  piton.dispatch @power ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  piton.dispatch @power ins(%y : !piton.buffer) outs(%z : !piton.buffer)
  return
}
