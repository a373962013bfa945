// Equal kernels are shared, even between functions, and whatever values their `?` have.
//
// RUN: piton-opt %s --piton-form-kernels | FileCheck %s --implicit-check-not='piton.kernel private'

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<96xf32>
!open = tensor<?xf32>

// CHECK: piton.kernel private @[[STATIC:[a-z_0-9]+]](
// CHECK: func @first(
// CHECK: piton.dispatch @[[STATIC]] ins
func.func @first(%x: !v) -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.generic #vector ins(%x : !v) outs(%empty : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  return %y : !v
}

// CHECK: func @equal(
// CHECK: piton.dispatch @[[STATIC]] ins(%arg1 :
func.func @equal(%unused: f32, %x: !v) -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.generic #vector ins(%x : !v) outs(%empty : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !v
  return %y : !v
}

// CHECK: piton.kernel private @[[OTHER:[a-z_0-9]+]](
// CHECK: func @other_op(
// CHECK: piton.dispatch @[[OTHER]] ins
func.func @other_op(%x: !v) -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.generic #vector ins(%x : !v) outs(%empty : !v) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.log %a : f32
    linalg.yield %r : f32
  } -> !v
  return %y : !v
}

// CHECK: piton.kernel private @[[OPEN:[a-z_0-9]+]](
// CHECK: func @two_sizes(
// CHECK-COUNT-2: piton.dispatch @[[OPEN]] ins
func.func @two_sizes(%x: !open, %m: index, %z: !open, %n: index) -> (!open, !open) {
  %like_x = tensor.empty(%m) : !open
  %first = linalg.generic #vector ins(%x : !open) outs(%like_x : !open) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !open
  %like_z = tensor.empty(%n) : !open
  %second = linalg.generic #vector ins(%z : !open) outs(%like_z : !open) {
  ^bb0(%a: f32, %acc: f32):
    %r = math.exp %a : f32
    linalg.yield %r : f32
  } -> !open
  return %first, %second : !open, !open
}
