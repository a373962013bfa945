// Views, copies and rearrangements survive the custom, generic and bytecode forms.
//
// RUN: piton-opt %s | piton-opt | FileCheck %s
// RUN: piton-opt %s --mlir-print-op-generic | piton-opt | FileCheck %s
// RUN: piton-opt %s --emit-bytecode | piton-opt | FileCheck %s

!f = !lt.tensor<512xf32, veccalc>
!h = !lt.tensor<512xf16, vecin>
!u = !lt.tensor<?xui32, vecin>
!g = memref<?xf32>

// CHECK-LABEL: func @buffers(
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @buffers(%n: index) {
  // CHECK-NEXT: lt.alloc : !lt.tensor<512xf32, veccalc>
  %0 = lt.alloc : !f
  // CHECK-NEXT: lt.alloc {manual_sync} : !lt.tensor<512xf16, vecin>
  %1 = lt.alloc {manual_sync} : !h
  // CHECK-NEXT: lt.alloc size(%[[N]]) : !lt.tensor<?xui32, vecin>
  %2 = lt.alloc size(%n) : !u
  // CHECK-NEXT: lt.alloc size(8) {manual_sync} : !lt.tensor<?xui32, vecin>
  %3 = lt.alloc size(8) {manual_sync} : !u
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xbf16, vecout>
  %4 = lt.alloc : !lt.tensor<8xbf16, vecout>
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xi8, vecout>
  %5 = lt.alloc : !lt.tensor<8xi8, vecout>
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xui8, vecout>
  %6 = lt.alloc : !lt.tensor<8xui8, vecout>
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xi16, vecout>
  %7 = lt.alloc : !lt.tensor<8xi16, vecout>
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xui16, vecout>
  %8 = lt.alloc : !lt.tensor<8xui16, vecout>
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xi32, vecout>
  %9 = lt.alloc : !lt.tensor<8xi32, vecout>
  // CHECK-NEXT: lt.alloc : !lt.tensor<8xi64, vecout>
  %10 = lt.alloc : !lt.tensor<8xi64, vecout>
  return
}

// CHECK-LABEL: func @views(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[U:[^:]*]]: !lt.tensor<?xui32, vecin>
// CHECK-SAME: %[[G:[^:]*]]: memref<?xf32>
// CHECK-SAME: %[[S:[^:]*]]: f32
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @views(%f: !f, %h: !h, %u: !u, %g: !g, %s: f32, %n: index) {
  // CHECK-NEXT: lt.slice %[[F]] offset(8) : {{.*}} -> !lt.tensor<16xf32, veccalc>
  %0 = lt.slice %f offset(8) : !f -> !lt.tensor<16xf32, veccalc>
  // CHECK-NEXT: lt.slice %[[G]] offset(%[[N]]) : {{.*}} -> memref<?xf32>
  %1 = lt.slice %g offset(%n) : !g -> !g
  // CHECK-NEXT: lt.reinterpret_cast %[[H]] : {{.*}} -> !lt.tensor<?xui32, vecin>
  %2 = lt.reinterpret_cast %h : !h -> !u
  // CHECK-NEXT: lt.get_size %[[U]] : {{.*}} -> index
  %3 = lt.get_size %u : !u -> index
  // CHECK-NEXT: lt.get_size %[[G]] : {{.*}} -> index
  %4 = lt.get_size %g : !g -> index
  // CHECK-NEXT: lt.get_value %[[F]] at(3) : {{.*}} -> f32
  %5 = lt.get_value %f at(3) : !f -> f32
  // CHECK-NEXT: lt.get_value %[[U]] at(%[[N]]) : {{.*}} -> i32
  %6 = lt.get_value %u at(%n) : !u -> i32
  // CHECK-NEXT: lt.set_value %[[G]], %[[S]] at(%[[N]]) :
  lt.set_value %g, %s at(%n) : !g, f32
  return
}

// CHECK-LABEL: func @copies(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[G:[^:]*]]: memref<?xf32>
// CHECK-SAME: %[[S:[^:]*]]: f32
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @copies(%f: !f, %g: !g, %s: f32, %n: index) {
  // CHECK-NEXT: lt.data_copy %[[F]], %[[G]] count(8) :
  lt.data_copy %f, %g count(8) : !f, !g
  // CHECK-NEXT: lt.data_copy %[[F]], %[[F]] count(%[[N]]) :
  lt.data_copy %f, %f count(%n) : !f, !f
  // CHECK-NEXT: lt.data_copy %[[G]], %[[F]] blocks(2, %[[N]], 3, 4) :
  lt.data_copy %g, %f blocks(2, %n, 3, 4) : !g, !f
  // CHECK-NEXT: lt.data_copy_pad %[[G]], %[[F]] blocks(1, %[[N]], 0, 0) :
  lt.data_copy_pad %g, %f blocks(1, %n, 0, 0) : !g, !f
  // CHECK-NEXT: lt.data_copy_pad %[[F]], %[[G]] blocks(1, 12, 0, 0) pad(1, 2) :
  lt.data_copy_pad %f, %g blocks(1, 12, 0, 0) pad(1, 2) : !f, !g
  // CHECK-NEXT: lt.data_copy_pad %[[F]], %[[G]], %[[S]] blocks(%[[N]], 12, 4, 1) pad(0, %[[N]]) :
  lt.data_copy_pad %f, %g, %s blocks(%n, 12, 4, 1) pad(0, %n) : !f, !g, f32
  return
}

// CHECK-LABEL: func @gathers(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[U:[^:]*]]: !lt.tensor<?xui32, vecin>
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @gathers(%f: !f, %u: !u, %n: index) {
  // CHECK-NEXT: lt.gather %[[F]], %[[F]], %[[U]] count(8) :
  lt.gather %f, %f, %u count(8) : !f, !f, !u
  // CHECK-NEXT: lt.gather %[[F]], %[[F]], %[[U]] base(%[[N]]) mask(8) repeat(2) strides(8) :
  lt.gather %f, %f, %u base(%n) mask(8) repeat(2) strides(8) : !f, !f, !u
  // CHECK-NEXT: lt.scatter %[[F]], %[[F]], %[[U]] base(4) count(current) :
  lt.scatter %f, %f, %u base(4) count(current) : !f, !f, !u
  // CHECK-NEXT: lt.scatter %[[F]], %[[F]], %[[U]] mask_bits(0x3, 0x0) repeat(1) :
  lt.scatter %f, %f, %u mask_bits(0x3, 0x0) repeat(1) : !f, !f, !u
  // CHECK-NEXT: lt.gather_mask %[[F]], %[[F]] pattern(2) count(%[[N]]) : {{.*}} -> index
  %4 = lt.gather_mask %f, %f pattern(2) count(%n) : !f, !f -> index
  // CHECK-NEXT: lt.gather_mask %[[F]], %[[F]] pattern(%[[N]]) repeat(1) : {{.*}} -> index
  %5 = lt.gather_mask %f, %f pattern(%n) repeat(1) : !f, !f -> index
  // CHECK-NEXT: lt.gather_mask %[[F]], %[[F]], %[[U]] repeat(2) strides(1, 8, %[[N]]) : {{.*}} -> index
  %6 = lt.gather_mask %f, %f, %u repeat(2) strides(1, 8, %n) : !f, !f, !u -> index
  return
}

// CHECK-LABEL: func @broadcasts_and_sorts(
// CHECK-SAME: %[[F:[^:]*]]: !lt.tensor<512xf32, veccalc>
// CHECK-SAME: %[[H:[^:]*]]: !lt.tensor<512xf16, vecin>
// CHECK-SAME: %[[U:[^:]*]]: !lt.tensor<?xui32, vecin>
// CHECK-SAME: %[[N:[^:]*]]: index
func.func @broadcasts_and_sorts(%f: !f, %h: !h, %u: !u, %n: index) {
  // CHECK-NEXT: lt.brcb %[[F]], %[[F]] repeat(1) :
  lt.brcb %f, %f repeat(1) : !f, !f
  // CHECK-NEXT: lt.brcb %[[F]], %[[F]] repeat(%[[N]]) strides(1, 8) :
  lt.brcb %f, %f repeat(%n) strides(1, 8) : !f, !f
  // CHECK-NEXT: lt.transpose %[[H]], %[[H]] :
  lt.transpose %h, %h : !h, !h
  // CHECK-NEXT: lt.sort32 %[[F]], %[[F]], %[[U]] repeat(2) :
  lt.sort32 %f, %f, %u repeat(2) : !f, !f, !u
  // CHECK-NEXT: lt.mrg_sort %[[F]], %[[F]], %[[F]] lengths(4, %[[N]]) :
  lt.mrg_sort %f, %f, %f lengths(4, %n) : !f, !f, !f
  // CHECK-NEXT: lt.mrg_sort %[[F]], %[[F]], %[[F]], %[[F]], %[[F]] lengths(1, 2, 3, 4) repeat(%[[N]]) :
  lt.mrg_sort %f, %f, %f, %f, %f lengths(1, 2, 3, 4) repeat(%n) : !f, !f, !f, !f, !f
  return
}
