// In a body, an `index` is cast only to and from `i64`.
//
// RUN: piton-opt %s --piton-prepare-linalg | FileCheck %s

#line = affine_map<(i) -> (i)>
#vector = {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
!v = tensor<8xi8>

// CHECK: %[[SIGNED:.*]] = arith.extsi %in : i8 to i64
// CHECK-NEXT: arith.index_cast %[[SIGNED]] : i64 to index
// CHECK-NEXT: %[[UNSIGNED:.*]] = arith.extui %in : i8 to i64
// CHECK-NEXT: arith.index_cast %[[UNSIGNED]] : i64 to index
// CHECK: %[[WIDE:.*]] = arith.index_cast %{{.*}} : index to i64
// CHECK-NEXT: arith.trunci %[[WIDE]] : i64 to i8
func.func @casts(%x: !v) -> !v {
  %empty = tensor.empty() : !v
  %y = linalg.generic #vector ins(%x : !v) outs(%empty : !v) {
  ^bb0(%a: i8, %acc: i8):
    %signed = arith.index_cast %a : i8 to index
    %unsigned = arith.index_castui %a : i8 to index
    %sum = arith.addi %signed, %unsigned : index
    %r = arith.index_cast %sum : index to i8
    linalg.yield %r : i8
  } -> !v
  return %y : !v
}
