// Element-wise ops and all forms of lanes survive the custom, generic and bytecode forms.
//
// RUN: piton-opt %s | piton-opt | FileCheck %s
// RUN: piton-opt %s --mlir-print-op-generic | piton-opt | FileCheck %s
// RUN: piton-opt %s --emit-bytecode | piton-opt | FileCheck %s

!f = !lt.tensor<512xf32, veccalc>
!h = !lt.tensor<512xf16, vecin>
!i = !lt.tensor<512xi16, vecout>
!u = !lt.tensor<?xui32, vecin>

// CHECK-LABEL: func @lanes(
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[N:[^:]*]]: index
// CHECK-SAME: %[[W:[^:]*]]: i64
func.func @lanes(%h: !h, %n: index, %w: i64) {
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] count(0) :
  lt.abs %h, %h count(0) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] count(%[[N]]) :
  lt.abs %h, %h count(%n) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] count(current) :
  lt.abs %h, %h count(current) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask(128) repeat(4) :
  lt.abs %h, %h mask(128) repeat(4) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask(%[[N]]) repeat(%[[N]]) :
  lt.abs %h, %h mask(%n) repeat(%n) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask(current) repeat(2) strides(1, 2, 8, 16) :
  lt.abs %h, %h mask(current) repeat(2) strides(1, 2, 8, 16) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask(7) repeat(%[[N]]) strides(%[[N]], 1, 0, %[[N]]) :
  lt.abs %h, %h mask(7) repeat(%n) strides(%n, 1, 0, %n) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask_bits(0x5, 0x0) repeat(1) :
  lt.abs %h, %h mask_bits(0x5, 0x0) repeat(1) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask_bits(%[[W]], 0xFF) repeat(%[[N]]) strides(1, 1, %[[N]], 8) :
  lt.abs %h, %h mask_bits(%w, 0xFF) repeat(%n) strides(1, 1, %n, 8) : !h, !h
  // CHECK-NEXT: lt.abs %[[H]], %[[H]] mask_bits(%[[W]], %[[W]]) repeat(1) :
  lt.abs %h, %h mask_bits(%w, %w) repeat(1) : !h, !h
  return
}

// CHECK-LABEL: func @mask_bits_print_as_unsigned_hexadecimal(
func.func @mask_bits_print_as_unsigned_hexadecimal() {
  // CHECK-NEXT: lt.set_vector_mask mask_bits(0xFFFFFFFFFFFFFFFF, 0xA){{$}}
  lt.set_vector_mask mask_bits(-1, 10)
  // CHECK-NEXT: lt.set_vector_mask mask_bits(0x8000000000000000, 0x0){{$}}
  lt.set_vector_mask mask_bits(0x8000000000000000, 0x0)
  return
}

// CHECK-LABEL: func @unary(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[I:[^:]*]]: !lt.tensor<512xi16, vecout>
func.func @unary(%f: !f, %i: !i) {
  // CHECK-NEXT: lt.abs %[[F]], %[[F]] count(8) :
  lt.abs %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.exp %[[F]], %[[F]] count(8) :
  lt.exp %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.ln %[[F]], %[[F]] count(8) :
  lt.ln %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.reciprocal %[[F]], %[[F]] count(8) :
  lt.reciprocal %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.relu %[[F]], %[[F]] count(8) :
  lt.relu %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.rsqrt %[[F]], %[[F]] count(8) :
  lt.rsqrt %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.sqrt %[[F]], %[[F]] count(8) :
  lt.sqrt %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.copy %[[F]], %[[F]] count(8) :
  lt.copy %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.bitwise_not %[[I]], %[[I]] count(8) :
  lt.bitwise_not %i, %i count(8) : !i, !i
  return
}

// CHECK-LABEL: func @binary(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[I:[^:]*]]: !lt.tensor<512xi16, vecout>
func.func @binary(%f: !f, %h: !h, %i: !i) {
  // CHECK-NEXT: lt.add %[[F]], %[[F]], %[[F]] count(8) :
  lt.add %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.sub %[[F]], %[[F]], %[[F]] count(8) :
  lt.sub %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.mul %[[F]], %[[F]], %[[F]] count(8) :
  lt.mul %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.div %[[F]], %[[F]], %[[F]] count(8) :
  lt.div %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.max %[[F]], %[[F]], %[[F]] count(8) :
  lt.max %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.min %[[F]], %[[F]], %[[F]] count(8) :
  lt.min %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.add_relu %[[F]], %[[F]], %[[F]] count(8) :
  lt.add_relu %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.sub_relu %[[F]], %[[F]], %[[F]] count(8) :
  lt.sub_relu %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.fused_mul_add %[[F]], %[[F]], %[[F]] count(8) :
  lt.fused_mul_add %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.fused_mul_add_relu %[[F]], %[[F]], %[[F]] count(8) :
  lt.fused_mul_add_relu %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.bitwise_and %[[I]], %[[I]], %[[I]] count(8) :
  lt.bitwise_and %i, %i, %i count(8) : !i, !i, !i
  // CHECK-NEXT: lt.bitwise_or %[[I]], %[[I]], %[[I]] count(8) :
  lt.bitwise_or %i, %i, %i count(8) : !i, !i, !i
  // CHECK-NEXT: lt.mul_add_dst %[[F]], %[[H]], %[[H]] mask(64) repeat(2) strides(1, 1, 1, 8, 4, 4) :
  lt.mul_add_dst %f, %h, %h mask(64) repeat(2) strides(1, 1, 1, 8, 4, 4) : !f, !h, !h
  return
}

// CHECK-LABEL: func @with_a_scalar(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[I:[^:]*]]: !lt.tensor<512xi16, vecout>
// CHECK-SAME: %[[S:[^:]*]]: f32
// CHECK-SAME: %[[K:[^:]*]]: i16
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @with_a_scalar(%f: !f, %i: !i, %s: f32, %k: i16, %n: index) {
  // CHECK-NEXT: lt.adds %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.adds %f, %f, %s count(%n) : !f, !f, f32
  // CHECK-NEXT: lt.muls %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.muls %f, %f, %s count(%n) : !f, !f, f32
  // CHECK-NEXT: lt.maxs %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.maxs %f, %f, %s count(%n) : !f, !f, f32
  // CHECK-NEXT: lt.mins %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.mins %f, %f, %s count(%n) : !f, !f, f32
  // CHECK-NEXT: lt.leaky_relu %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.leaky_relu %f, %f, %s count(%n) : !f, !f, f32
  // CHECK-NEXT: lt.axpy %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.axpy %f, %f, %s count(%n) : !f, !f, f32
  // CHECK-NEXT: lt.shift_left %[[I]], %[[I]], %[[K]] count(8) :
  lt.shift_left %i, %i, %k count(8) : !i, !i, i16
  // CHECK-NEXT: lt.shift_right %[[I]], %[[I]], %[[K]] count(8) :
  lt.shift_right %i, %i, %k count(8) : !i, !i, i16
  // CHECK-NEXT: lt.duplicate %[[F]], %[[S]] mask(8) repeat(2) strides(1, 8) :
  lt.duplicate %f, %s mask(8) repeat(2) strides(1, 8) : !f, f32
  // CHECK-NEXT: lt.create_vec_index %[[I]], %[[K]] count(8) :
  lt.create_vec_index %i, %k count(8) : !i, i16
  return
}

// CHECK-LABEL: func @maths(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[S:[^:]*]]: f32
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @maths(%f: !f, %s: f32, %n: index) {
  // CHECK-NEXT: lt.tanh %[[F]], %[[F]] count(8) :
  lt.tanh %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.sigmoid %[[F]], %[[F]] count(8) :
  lt.sigmoid %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.sin %[[F]], %[[F]] count(8) :
  lt.sin %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.cos %[[F]], %[[F]] count(8) :
  lt.cos %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.tan %[[F]], %[[F]] count(8) :
  lt.tan %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.erf %[[F]], %[[F]] count(8) :
  lt.erf %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.log %[[F]], %[[F]] count(8) :
  lt.log %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.floor %[[F]], %[[F]] count(8) :
  lt.floor %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.ceil %[[F]], %[[F]] count(8) :
  lt.ceil %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.round %[[F]], %[[F]] count(8) :
  lt.round %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.sign %[[F]], %[[F]] count(8) :
  lt.sign %f, %f count(8) : !f, !f
  // CHECK-NEXT: lt.power %[[F]], %[[F]], %[[F]] count(8) :
  lt.power %f, %f, %f count(8) : !f, !f, !f
  // CHECK-NEXT: lt.power %[[F]], %[[F]], %[[S]] count(%[[N]]) :
  lt.power %f, %f, %s count(%n) : !f, !f, f32
  return
}

// CHECK-LABEL: func @casts(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @casts(%f: !f, %h: !h, %n: index) {
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(none) count(8) :
  lt.cast %h, %f round(none) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(rint) count(8) :
  lt.cast %h, %f round(rint) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(floor) count(8) :
  lt.cast %h, %f round(floor) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(ceil) count(8) :
  lt.cast %h, %f round(ceil) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(round) count(8) :
  lt.cast %h, %f round(round) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(trunc) count(8) :
  lt.cast %h, %f round(trunc) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[H]], %[[F]] round(odd) count(8) :
  lt.cast %h, %f round(odd) count(8) : !h, !f
  // CHECK-NEXT: lt.cast %[[F]], %[[H]] round(none) mask(64) repeat(%[[N]]) strides(1, 1, 8, 4) :
  lt.cast %f, %h round(none) mask(64) repeat(%n) strides(1, 1, 8, 4) : !f, !h
  return
}

// CHECK-LABEL: func @compare_and_select(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[U:[^:]*]]: !lt.tensor<?xui32, vecin>
// CHECK-SAME: %[[S:[^:]*]]: f32
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @compare_and_select(%f: !f, %u: !u, %s: f32, %n: index) {
  // CHECK-NEXT: lt.compare %[[U]], %[[F]], %[[F]] mode(lt) count(64) :
  lt.compare %u, %f, %f mode(lt) count(64) : !u, !f, !f
  // CHECK-NEXT: lt.compare %[[U]], %[[F]], %[[F]] mode(le) count(64) :
  lt.compare %u, %f, %f mode(le) count(64) : !u, !f, !f
  // CHECK-NEXT: lt.compare %[[U]], %[[F]], %[[F]] mode(gt) count(64) :
  lt.compare %u, %f, %f mode(gt) count(64) : !u, !f, !f
  // CHECK-NEXT: lt.compare %[[U]], %[[F]], %[[F]] mode(ge) count(64) :
  lt.compare %u, %f, %f mode(ge) count(64) : !u, !f, !f
  // CHECK-NEXT: lt.compare %[[U]], %[[F]], %[[F]] mode(eq) count(64) :
  lt.compare %u, %f, %f mode(eq) count(64) : !u, !f, !f
  // CHECK-NEXT: lt.compare %[[U]], %[[F]], %[[F]] mode(ne) count(64) :
  lt.compare %u, %f, %f mode(ne) count(64) : !u, !f, !f
  // CHECK-NEXT: lt.compare_scalar %[[U]], %[[F]], %[[S]] mode(lt) mask(64) repeat(2) strides(1, 1, 8, 8) :
  lt.compare_scalar %u, %f, %s mode(lt) mask(64) repeat(2) strides(1, 1, 8, 8) : !u, !f, f32
  // CHECK-NEXT: lt.select %[[F]], %[[U]], %[[F]], %[[F]] mode(cmpmask_spr) mask(current) repeat(1) :
  lt.select %f, %u, %f, %f mode(cmpmask_spr) mask(current) repeat(1) : !f, !u, !f, !f
  // CHECK-NEXT: lt.select %[[F]], %[[U]], %[[F]], %[[F]] mode(tensor_tensor) count(%[[N]]) :
  lt.select %f, %u, %f, %f mode(tensor_tensor) count(%n) : !f, !u, !f, !f
  // CHECK-NEXT: lt.select %[[F]], %[[U]], %[[F]], %[[S]] mode(tensor_scalar) count(8) :
  lt.select %f, %u, %f, %s mode(tensor_scalar) count(8) : !f, !u, !f, f32
  return
}
