// `lt.matmul` and `nd.matmul` multiply their tiles with the same function.
//
// REQUIRES: x86_64
// RUN: piton-opt %s --piton-cpu-pipeline=cpu=haswell --mlir-print-ir-after=piton-vectorize-lanes \
// RUN:   -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=@multiply

!g = memref<2304xf32>
!t = !lt.tensor<2304xf32, vecin>
!m = tensor<48x48xf32>

// CHECK-LABEL: func @local(
// CHECK: call @multiply_6x16_f32(
func.func @local(%x: !g, %y: !g {piton.out}) {
  %a = lt.alloc : !t
  %c = lt.alloc : !t
  lt.data_copy %a, %x count(2304) : !t, !g
  lt.matmul %c, %a, %a shape(48, 48, 48) : !t, !t, !t
  lt.data_copy %y, %c count(2304) : !g, !t
  return
}

// CHECK-LABEL: func @whole(
// CHECK: call @multiply_6x16_f32(
func.func @whole(%x: !m) -> !m {
  %y = nd.matmul %x, %x : (!m, !m)
  return %y : !m
}

// CHECK: func private @multiply_6x16_f32(
