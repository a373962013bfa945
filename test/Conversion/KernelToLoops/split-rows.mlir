// Threads reduce the pieces of a row, and the partial sums are added afterwards.
//
// RUN: piton-opt %s --piton-tile-kernels | FileCheck %s

#line = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
#total = {indexing_maps = [#line, #all], iterator_types = ["reduction"]}
!long = tensor<1000000xf32>
!one = tensor<f32>

piton.kernel private @sum(%x: !long, %out: !one) -> !one
    attributes {schedule = #piton.schedule<split_rows, tile = [4000, 500]>} {
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : !one) -> !one
  %y = linalg.generic #total ins(%x : !long) outs(%zeros : !one) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.addf %acc, %a : f32
    linalg.yield %r : f32
  } -> !one
  piton.kernel_yield %y : !one
}

// CHECK: piton.parallel %c250_i64
// CHECK: piton.lanes {{.*}} reduce ["add"]
// CHECK-NEXT: piton.read %arg0[
// CHECK: {{^    \}$}}
// CHECK: {{piton.(store|write) .*}} %arg1[
func.func @main(%x: !piton.buffer, %y: !piton.buffer) {
  piton.dispatch @sum ins(%x : !piton.buffer) outs(%y : !piton.buffer)
  return
}
