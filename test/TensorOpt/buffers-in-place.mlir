// An update, or an assignment to a variable, works in place if nothing sees the old contents.
//
// RUN: piton-opt %s --piton-assign-buffers=remarks --verify-diagnostics | FileCheck %s

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<96xf32>
!part = tensor<8xf32>

piton.kernel private @negate(%x: !v, %out: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%out : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

piton.kernel private @insert(%part: !part, %out: !v) -> !v {
  %y = tensor.insert_slice %part into %out[0] [8] [1] : !part into !v
  piton.kernel_yield %y : !v
}

// CHECK-LABEL: func @last_use(
// CHECK: piton.dispatch @negate {{.*}} outs(%[[BASE:.*]] : !piton.buffer)
// CHECK: %[[OWN:.*]] = piton.call "own_tensor" [](%[[BASE]],
// CHECK: piton.dispatch @insert {{.*}} outs(%[[OWN]] :
func.func @last_use(%x: !v, %part: !part) -> !v {
  %empty = tensor.empty() : !v
  // expected-remark @below {{is counted}}
  %base = piton.dispatch @negate ins(%x : !v) outs(%empty : !v) -> !v
  // expected-remark @below {{takes over its destination, which is copied if anything else sees it}}
  %y = piton.dispatch @insert ins(%part : !part) outs(%base : !v) -> !v
  return %y : !v
}

// CHECK-LABEL: func @still_seen(
// CHECK: piton.dispatch @negate {{.*}} outs(%[[BASE:.*]] : !piton.buffer)
// CHECK: piton.call "retain_tensor" [](%[[BASE]])
// CHECK: %[[OWN:.*]] = piton.call "own_tensor" [](%[[BASE]],
// CHECK: piton.dispatch @insert {{.*}} outs(%[[OWN]] :
func.func @still_seen(%x: !v, %part: !part) -> (!v, !v) {
  %empty = tensor.empty() : !v
  // expected-remark @below {{is counted}}
  %base = piton.dispatch @negate ins(%x : !v) outs(%empty : !v) -> !v
  // expected-remark @below {{takes over its destination}}
  %y = piton.dispatch @insert ins(%part : !part) outs(%base : !v) -> !v
  return %base, %y : !v, !v
}

// CHECK-LABEL: func @variable(
// CHECK: %[[OLD:.*]] = piton.call "read_variable"
// CHECK: %[[NEW:.*]] = piton.call "variable_for_update" []({{.*}}, %[[OLD]])
// CHECK: piton.dispatch @negate ins(%[[OLD]] : !piton.buffer) outs(%[[NEW]] :
func.func @variable() {
  %old = piton.read_variable 0 : !v
  %empty = tensor.empty() : !v
  // expected-remark @below {{is written into the variable that it goes to}}
  %new = piton.dispatch @negate ins(%old : !v) outs(%empty : !v) -> !v
  piton.assign_variable 0, %new : !v
  return
}
