// A copy in, some ops and a copy out end as one loop from global to global memory.
//
// RUN: piton-opt %s --piton-cpu-pipeline --mlir-print-ir-before=piton-plan-memory -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='piton.{{alloc|lanes|read|write|call|[gs]et_register}} '
// RUN: piton-run %s --entry=static_sizes --input=256xf32=-3 --expect=256xf32=12
// RUN: piton-run %s --entry=known_mask_register --input=256xf32=-3 --expect=256xf32=3
// RUN: piton-run %s --entry=ragged_tail --input=7xf32=-1,2,-3,4,-5,6,-7 --input=7xf32=0 \
// RUN:   --expect=7xf32=1,2,3,4,5,6,7

!g = memref<256xf32>
!t = !lt.tensor<256xf32, vecin>

// CHECK-LABEL: func @static_sizes
// CHECK-DAG: %[[X:.*]] = piton.address %arg0
// CHECK-DAG: %[[Y:.*]] = piton.address %arg1
// CHECK: piton.lanes %c256_i64 {
// CHECK-NEXT: piton.read %[[X]]
// CHECK-NEXT: arith.mulf
// CHECK-NEXT: arith.subf
// CHECK-NEXT: piton.write %{{.*}}, %[[Y]]
func.func @static_sizes(%x: !g, %y: !g {piton.out}) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  lt.data_copy %a, %x count(256) : !t, !g
  lt.mul %b, %a, %a mask(64) repeat(4) strides(1, 1, 1, 8, 8, 8) : !t, !t, !t
  lt.sub %b, %b, %a count(256) : !t, !t, !t
  lt.data_copy %y, %b count(256) : !g, !t
  return
}

// CHECK-LABEL: func @known_mask_register
// CHECK: piton.lanes %c256_i64 {
// CHECK-NEXT: piton.read %
// CHECK-NEXT: math.absf
// CHECK-NEXT: piton.write %
func.func @known_mask_register(%x: !g, %y: !g {piton.out}) {
  %a = lt.alloc : !t
  lt.data_copy %a, %x count(256) : !t, !g
  lt.set_mask_count
  lt.set_vector_mask count(256)
  lt.abs %a, %a count(current) : !t, !t
  lt.set_mask_norm
  lt.data_copy %y, %a count(256) : !g, !t
  return
}

// The read is not padded, so nothing beyond the data is touched.
// CHECK-LABEL: func @ragged_tail
// CHECK: piton.lanes %
// CHECK-NEXT: piton.read %{{[^ ]*}} : f32
// CHECK-NEXT: math.absf
// CHECK-NEXT: piton.write %
func.func @ragged_tail(%x: memref<?xf32>, %y: memref<?xf32> {piton.out}) {
  %width = arith.constant 4 : index
  %n = lt.get_size %x : memref<?xf32> -> index
  %bytes = arith.muli %n, %width : index
  %a = lt.alloc : !t
  lt.data_copy_pad %a, %x blocks(1, %bytes, 0, 0) : !t, memref<?xf32>
  lt.abs %a, %a count(%n) : !t, !t
  lt.data_copy_pad %y, %a blocks(1, %bytes, 0, 0) : memref<?xf32>, !t
  return
}
