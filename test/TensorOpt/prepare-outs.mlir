// Afterwards no op depends on its outs, but for a reduction's identity. Remarks say which did.
//
// RUN: piton-opt %s --piton-prepare-linalg=remarks --verify-diagnostics -o %t
// RUN: FileCheck %s < %t
// RUN: piton-opt %t --piton-prepare-linalg=remarks --verify-diagnostics | diff - %t

#id = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
!m = tensor<8x32xf32>
!v = tensor<8xf32>

// CHECK-LABEL: func @outs_become_an_input(
// CHECK: %[[EMPTY:.*]] = tensor.empty()
// CHECK: ins(%arg0, %arg1 : {{.*}}) outs(%[[EMPTY]] :
// CHECK-NEXT: ^bb0(%[[X:.*]]: f32, %[[OLD:.*]]: f32, %{{.*}}: f32):
// CHECK-NEXT: arith.subf %[[OLD]], %[[X]]
func.func @outs_become_an_input(%x: !m, %old: !m) -> !m {
  // expected-remark @below {{'linalg.generic' reads its outs, so they become an input}}
  %y = linalg.generic #unary ins(%x : !m) outs(%old : !m) {
  ^bb0(%a: f32, %acc: f32):
    %r = arith.subf %acc, %a : f32
    linalg.yield %r : f32
  } -> !m
  return %y : !m
}

// CHECK-LABEL: func @start_is_combined_afterwards(
// CHECK: %[[LEAST:.*]] = arith.constant 0xFF800000 : f32
// CHECK: %[[IDENTITY:.*]] = linalg.fill ins(%[[LEAST]] :
// CHECK: %[[PEAK:.*]] = linalg.generic {{.*}} ins(%arg0 : {{.*}}) outs(%[[IDENTITY]] :
// CHECK: %[[Y:.*]] = linalg.generic {{.*}} ins(%arg1, %[[PEAK]] :
// CHECK: arith.maximumf
// CHECK: return %[[Y]]
func.func @start_is_combined_afterwards(%x: !m, %start: !v) -> !v {
  // expected-remark @below {{'linalg.reduce' does not start from its identity}}
  %y = linalg.reduce { arith.maximumf } ins(%x : !m) outs(%start : !v) dimensions = [1]
  return %y : !v
}
