// An op on tensors is guarded only where its types and ranges leave a doubt.
//
// RUN: piton-opt %s --piton-expand-upstream --piton-guard-program \
// RUN:   | FileCheck %s --implicit-check-not='piton.guard %'

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<8xi32>
!any = tensor<?xi32>

// CHECK-LABEL: func @static_sizes(
func.func @static_sizes(%x: !v) -> tensor<3xi32> {
  %sum = linalg.add ins(%x, %x : !v, !v) outs(%x : !v) -> !v
  %y = tensor.extract_slice %sum[1] [3] [2] : !v to tensor<3xi32>
  return %y : tensor<3xi32>
}

// CHECK-LABEL: func @open_sizes(
// CHECK: piton.guard {{.*}} "shape"
// CHECK: linalg.generic
func.func @open_sizes(%x: !any, %out: !v) -> !v {
  %y = linalg.copy ins(%x : !any) outs(%out : !v) -> !v
  return %y : !v
}

// CHECK-LABEL: func @slice(
// CHECK: piton.guard {{.*}} "bounds"
// CHECK: tensor.extract_slice
func.func @slice(%x: !v, %start: index) -> tensor<3xi32> {
  %y = tensor.extract_slice %x[%start] [3] [1] : !v to tensor<3xi32>
  return %y : tensor<3xi32>
}

// CHECK-LABEL: func @index_in_range(
func.func @index_in_range(%x: !v) -> !v {
  %two = arith.constant 2 : index
  %y = linalg.generic #vector ins(%x : !v) outs(%x : !v) {
  ^bb0(%a: i32, %old: i32):
    %i = linalg.index 0 : index
    %half = arith.divui %i, %two : index
    %r = tensor.extract %x[%half] : !v
    linalg.yield %r : i32
  } -> !v
  return %y : !v
}

// CHECK-LABEL: func @lookup_is_guarded_ahead(
// CHECK: arith.maxui
// CHECK: piton.guard {{.*}} "bounds"
// CHECK: linalg.generic {{.*}} ins(%arg0 :
func.func @lookup_is_guarded_ahead(%x: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%x : !v) {
  ^bb0(%a: i32, %old: i32):
    %at = arith.index_cast %a : i32 to index
    %r = tensor.extract %x[%at] : !v
    linalg.yield %r : i32
  } -> !v
  return %y : !v
}

// CHECK-LABEL: func @lookup_by_the_result_is_guarded_in_place(
// CHECK-NEXT: linalg.generic
// CHECK: piton.guard {{.*}} "bounds"
// CHECK: tensor.extract
// CHECK-NEXT: linalg.yield
func.func @lookup_by_the_result_is_guarded_in_place(%x: !v) -> !v {
  %y = linalg.generic #vector ins(%x : !v) outs(%x : !v) {
  ^bb0(%a: i32, %old: i32):
    %at = arith.index_cast %old : i32 to index
    %r = tensor.extract %x[%at] : !v
    linalg.yield %r : i32
  } -> !v
  return %y : !v
}

// CHECK-LABEL: func @empty_that_is_read(
// CHECK: %[[EMPTY:.*]] = tensor.empty()
// CHECK: %[[ZEROS:.*]] = linalg.fill ins(%c0_i32 : i32) outs(%[[EMPTY]] :
// CHECK: ins(%[[ZEROS]] : {{.*}}) outs(%[[EMPTY]] :
func.func @empty_that_is_read() -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.copy ins(%empty : !v) outs(%empty : !v) -> !v
  return %y : !v
}
