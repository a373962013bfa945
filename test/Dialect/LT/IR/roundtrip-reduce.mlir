// Reductions, softmax and matmul survive the custom, generic and bytecode forms.
//
// RUN: piton-opt %s | piton-opt | FileCheck %s
// RUN: piton-opt %s --mlir-print-op-generic | piton-opt | FileCheck %s
// RUN: piton-opt %s --emit-bytecode | piton-opt | FileCheck %s

!f = !lt.tensor<512xf32, veccalc>
!h = !lt.tensor<512xf16, vecin>

// CHECK-LABEL: func @partial(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @partial(%f: !f, %h: !h, %n: index) {
  // CHECK-NEXT: lt.whole_reduce_sum %[[F]], %[[F]] mask(64) repeat(2) :
  lt.whole_reduce_sum %f, %f mask(64) repeat(2) : !f, !f
  // CHECK-NEXT: lt.whole_reduce_max %[[F]], %[[F]] mask(64) repeat(2) :
  lt.whole_reduce_max %f, %f mask(64) repeat(2) : !f, !f
  // CHECK-NEXT: lt.whole_reduce_min %[[F]], %[[F]] mask(64) repeat(2) :
  lt.whole_reduce_min %f, %f mask(64) repeat(2) : !f, !f
  // CHECK-NEXT: lt.block_reduce_sum %[[F]], %[[F]] mask(64) repeat(2) :
  lt.block_reduce_sum %f, %f mask(64) repeat(2) : !f, !f
  // CHECK-NEXT: lt.block_reduce_max %[[F]], %[[F]] mask(64) repeat(2) :
  lt.block_reduce_max %f, %f mask(64) repeat(2) : !f, !f
  // CHECK-NEXT: lt.block_reduce_min %[[H]], %[[H]] mask_bits(0x1, 0x1) repeat(%[[N]]) :
  lt.block_reduce_min %h, %h mask_bits(0x1, 0x1) repeat(%n) : !h, !h
  // CHECK-NEXT: lt.pair_reduce_sum %[[F]], %[[F]] mask(current) repeat(2) strides(1, %[[N]], 8) :
  lt.pair_reduce_sum %f, %f mask(current) repeat(2) strides(1, %n, 8) : !f, !f
  // CHECK-NEXT: lt.whole_reduce_max %[[F]], %[[F]] order(value_index) mask(8) repeat(1) :
  lt.whole_reduce_max %f, %f order(value_index) mask(8) repeat(1) : !f, !f
  // CHECK-NEXT: lt.whole_reduce_max %[[F]], %[[F]] order(index_value) mask(8) repeat(1) :
  lt.whole_reduce_max %f, %f order(index_value) mask(8) repeat(1) : !f, !f
  // CHECK-NEXT: lt.whole_reduce_max %[[F]], %[[F]] order(only_value) mask(8) repeat(1) :
  lt.whole_reduce_max %f, %f order(only_value) mask(8) repeat(1) : !f, !f
  // CHECK-NEXT: lt.whole_reduce_max %[[F]], %[[F]] order(only_index) mask(8) repeat(1) :
  lt.whole_reduce_max %f, %f order(only_index) mask(8) repeat(1) : !f, !f
  return
}

// CHECK-LABEL: func @total(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @total(%f: !f, %n: index) {
  // CHECK-NEXT: lt.reduce_sum %[[F]], %[[F]], %[[F]] count(%[[N]]) :
  lt.reduce_sum %f, %f, %f count(%n) : !f, !f, !f
  // CHECK-NEXT: lt.reduce_sum %[[F]], %[[F]], %[[F]] mask(64) repeat(300) strides(0) :
  lt.reduce_sum %f, %f, %f mask(64) repeat(300) strides(0) : !f, !f, !f
  // CHECK-NEXT: lt.reduce_max %[[F]], %[[F]], %[[F]] count(current) :
  lt.reduce_max %f, %f, %f count(current) : !f, !f, !f
  // CHECK-NEXT: lt.reduce_max %[[F]], %[[F]], %[[F]] order(only_value) count(8) :
  lt.reduce_max %f, %f, %f order(only_value) count(8) : !f, !f, !f
  // CHECK-NEXT: lt.reduce_min %[[F]], %[[F]], %[[F]] order(value_index) mask(8) repeat(2) :
  lt.reduce_min %f, %f, %f order(value_index) mask(8) repeat(2) : !f, !f, !f
  return
}

// CHECK-LABEL: func @matrices(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @matrices(%f: !f, %h: !h, %n: index) {
  // CHECK-NEXT: lt.softmax %[[F]], %[[F]] shape(2, 8) :
  lt.softmax %f, %f shape(2, 8) : !f, !f
  // CHECK-NEXT: lt.softmax %[[H]], %[[H]] shape(%[[N]], 10) pitch(16) :
  lt.softmax %h, %h shape(%n, 10) pitch(16) : !h, !h
  // CHECK-NEXT: lt.matmul %[[F]], %[[H]], %[[H]] shape(2, 3, %[[N]]) :
  lt.matmul %f, %h, %h shape(2, 3, %n) : !f, !h, !h
  // CHECK-NEXT: lt.matmul %[[F]], %[[H]], %[[H]] shape(2, 3, 4) mode(overwrite) :
  lt.matmul %f, %h, %h shape(2, 3, 4) mode(overwrite) : !f, !h, !h
  // CHECK-NEXT: lt.matmul %[[F]], %[[F]], %[[F]], %[[F]] shape(2, 3, 4) mode(accumulate) :
  lt.matmul %f, %f, %f, %f shape(2, 3, 4) mode(accumulate) : !f, !f, !f, !f
  return
}
