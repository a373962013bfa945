// RUN: piton-compile %s --emit=ascendc | FileCheck %s

// CHECK-LABEL: void used_once(
// CHECK-NOT: const
// CHECK: xGm.SetValue((i + j) * j, a - (a - a * a));
func.func @used_once(%x: memref<?xf32>, %i: index, %j: index, %a: f32) {
  %sum = arith.addi %i, %j : index
  %at = arith.muli %sum, %j : index
  %square = arith.mulf %a, %a : f32
  %rest = arith.subf %a, %square : f32
  %value = arith.subf %a, %rest : f32
  lt.set_value %x, %value at(%at) : memref<?xf32>, f32
  return
}

// CHECK-LABEL: void used_twice(
// CHECK: const int64_t rowStart = i * j;
// CHECK-NEXT: for (int64_t at = rowStart; at < rowStart + j; ++at) {
// CHECK-NEXT: xGm.SetValue(at, a);
func.func @used_twice(%x: memref<?xf32>, %i: index, %j: index, %a: f32) {
  %one = arith.constant 1 : index
  %row_start = arith.muli %i, %j : index
  %row_end = arith.addi %row_start, %j : index
  scf.for %at = %row_start to %row_end step %one {
    lt.set_value %x, %a at(%at) : memref<?xf32>, f32
  }
  return
}
