// With `plain`, each op is a kernel of its own, and there is nothing to remark on.
//
// RUN: piton-opt %s --piton-form-kernels='plain remarks' --verify-diagnostics | FileCheck %s

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<96xf32>

// CHECK: piton.kernel private @[[EXP:[a-z_0-9]+]](
// CHECK: math.exp
// CHECK: piton.kernel private @[[NEGATE:[a-z_0-9]+]](
// CHECK-NOT: math.exp
// CHECK: arith.negf
// CHECK: %[[POWER:.*]] = piton.dispatch @[[EXP]] ins(%arg0 :
// CHECK: piton.dispatch @[[NEGATE]] ins(%[[POWER]] :
func.func @chain(%x: !v) -> !v {
  %empty = tensor.empty() : !v
  %power = linalg.generic #vector ins(%x : !v) outs(%empty : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  %y = linalg.generic #vector ins(%power : !v) outs(%empty : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> !v
  return %y : !v
}
