// A `linalg.generic` in order becomes its loops. Threads share the first if it writes apart.
//
// RUN: piton-opt %s --piton-tile-kernels --split-input-file | FileCheck %s

!m = tensor<512x1024xf32>
!v = tensor<512xf32>

piton.kernel private @rows(%x: !m, %out: !v) -> !v
    attributes {schedule = #piton.schedule<in_order>} {
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x : !m) outs(%out : !v) attrs = {in_order} {
  ^bb0(%a: f32, %old: f32):
    %r = arith.subf %a, %old : f32
    linalg.yield %r : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// CHECK-LABEL: func @shared(
// CHECK: piton.parallel
// CHECK: scf.for {{.*}} to %c1024_i64
// CHECK: %[[NEW:.*]] = piton.load %arg0[
// CHECK: %[[OLD:.*]] = piton.load %arg1[
// CHECK: %[[R:.*]] = arith.subf %[[NEW]], %[[OLD]]
// CHECK: piton.store %[[R]] : f32, %arg1[
func.func @shared(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @rows ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}

// -----

!m = tensor<512x1024xf32>
!v = tensor<7xf32>

piton.kernel private @wraps(%x: !m, %out: !v) -> !v
    attributes {schedule = #piton.schedule<in_order>} {
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>,
                                        affine_map<(i, j) -> (i mod 7)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x : !m) outs(%out : !v) attrs = {in_order} {
  ^bb0(%a: f32, %old: f32):
    linalg.yield %a : f32
  } -> !v
  piton.kernel_yield %y : !v
}

// CHECK-LABEL: func @not_shared(
// CHECK-NOT: piton.parallel
// CHECK: scf.for {{.*}} to %c512_i64
// CHECK: scf.for {{.*}} to %c1024_i64
// CHECK: piton.guard {{.*}} "bounds"
// CHECK: piton.store {{.*}}, %arg1[
func.func @not_shared(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @wraps ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
