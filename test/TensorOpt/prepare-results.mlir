// Results are parted and lose their kept axes. An op of no known form is marked to run in order.
//
// RUN: piton-opt %s --piton-prepare-linalg=remarks --verify-diagnostics | FileCheck %s

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#both = {indexing_maps = [#id, #row, #row], iterator_types = ["parallel", "reduction"]}
!m = tensor<4x8xi32>
!v = tensor<4xi32>

// CHECK-LABEL: func @independent_results(
// CHECK-NOT: in_order
// CHECK: %[[SUM:.*]] = linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.addi
// CHECK-NEXT: linalg.yield
// CHECK: %[[BITS:.*]] = linalg.generic
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.ori
// CHECK: return %[[SUM]], %[[BITS]]
func.func @independent_results(%x: !m, %out: !v) -> (!v, !v) {
  %zero = arith.constant 0 : i32
  %zeros = linalg.fill ins(%zero : i32) outs(%out : !v) -> !v
  %y:2 = linalg.generic #both ins(%x : !m) outs(%zeros, %zeros : !v, !v) {
  ^bb0(%a: i32, %sum: i32, %bits: i32):
    %first = arith.addi %sum, %a : i32
    %second = arith.ori %bits, %a : i32
    linalg.yield %first, %second : i32, i32
  } -> (!v, !v)
  return %y#0, %y#1 : !v, !v
}

// CHECK-LABEL: func @one_result_needs_the_other(
// CHECK-NEXT: :2 = linalg.generic {{.*}}in_order
func.func @one_result_needs_the_other(%x: !m, %start: !v) -> !v {
  // expected-remark @below {{does not give exactly one tensor, so it runs one element at a time}}
  %y:2 = linalg.generic #both ins(%x : !m) outs(%start, %start : !v, !v) {
  ^bb0(%a: i32, %last: i32, %before: i32):
    linalg.yield %a, %last : i32, i32
  } -> (!v, !v)
  return %y#1 : !v
}

// CHECK-LABEL: func @kept_axis(
// CHECK: %[[ZEROS:.*]] = linalg.fill {{.*}} -> tensor<4xi32>
// CHECK: %[[SUMS:.*]] = linalg.generic {{.*}} outs(%[[ZEROS]] : tensor<4xi32>) {
// CHECK: piton.reshape %[[SUMS]] {{.*}}tensor<4x1xi32>
func.func @kept_axis(%x: !m, %out: tensor<4x1xi32>) -> tensor<4x1xi32> {
  %zero = arith.constant 0 : i32
  %zeros = linalg.fill ins(%zero : i32) outs(%out : tensor<4x1xi32>) -> tensor<4x1xi32>
  %y = linalg.generic {indexing_maps = [#id, affine_map<(i, j) -> (i, 0)>],
                       iterator_types = ["parallel", "reduction"]}
      ins(%x : !m) outs(%zeros : tensor<4x1xi32>) {
  ^bb0(%a: i32, %sum: i32):
    %r = arith.addi %sum, %a : i32
    linalg.yield %r : i32
  } -> tensor<4x1xi32>
  return %y : tensor<4x1xi32>
}

// CHECK-LABEL: func @unknown_combiner(
// CHECK-NEXT: linalg.generic {{.*}}in_order
func.func @unknown_combiner(%x: !m, %start: !v) -> !v {
  // expected-remark @below {{unknown combiner, so it runs one element at a time}}
  %y = linalg.reduce { arith.subi } ins(%x : !m) outs(%start : !v) dimensions = [1]
  return %y : !v
}

// CHECK-LABEL: func @slice_of_a_lower_rank(
// CHECK: %[[COLUMN:.*]] = piton.reshape %arg1 {{.*}}tensor<4x1xi32>
// CHECK: tensor.insert_slice %[[COLUMN]] into %arg0
func.func @slice_of_a_lower_rank(%x: !m, %column: !v) -> !m {
  %y = tensor.insert_slice %column into %x[0, 2] [4, 1] [1, 1] : !v into !m
  return %y : !m
}
