// Which bytes a destination may share with a source.

// DEFINE: %{check} = piton-run %s --check --entry
// RUN: %{check}=legal
// RUN: not %{check}=later_repeat 2>&1 | FileCheck %s --check-prefix=LATER
// RUN: not %{check}=first_source_accumulates 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: not %{check}=division_accumulates 2>&1 | FileCheck %s --check-prefix=DIVISION
// RUN: not %{check}=widening_cast 2>&1 | FileCheck %s --check-prefix=WIDENING
// RUN: not %{check}=copy_in_place 2>&1 | FileCheck %s --check-prefix=COPY
// RUN: not %{check}=gather_in_place 2>&1 | FileCheck %s --check-prefix=GATHER
// RUN: not %{check}=shifted_transpose 2>&1 | FileCheck %s --check-prefix=TRANSPOSE

!f32 = !lt.tensor<?xf32, vecin>
!f16 = !lt.tensor<?xf16, vecin>
!i32 = !lt.tensor<?xi32, vecin>
!bits = !lt.tensor<?xui8, vecin>

func.func @legal() {
  %t = lt.alloc size(512) : !f32
  %other = lt.alloc size(512) : !f32
  %block1 = lt.slice %t offset(8) : !f32 -> !f32
  %repeat1 = lt.slice %t offset(64) : !f32 -> !f32
  %halves = lt.reinterpret_cast %t : !f32 -> !f16
  %bits = lt.reinterpret_cast %t : !f32 -> !bits

  // In place; writing behind the reads; and views that interleave, by stride or by mask.
  lt.add %t, %t, %t count(200) : !f32, !f32, !f32
  lt.abs %t, %repeat1 count(256) : !f32, !f32
  lt.abs %block1, %t mask(64) repeat(2) strides(2, 2, 16, 16) : !f32, !f32
  lt.abs %block1, %t mask(8) repeat(4) : !f32, !f32
  lt.data_copy %block1, %t blocks(4, 1, 1, 1) : !f32, !f32

  // Accumulation.
  lt.max %t, %other, %t mask(64) repeat(4) strides(1, 1, 1, 0, 8, 0) : !f32, !f32, !f32
  lt.mul_add_dst %t, %other, %other mask(64) repeat(4) strides(1, 1, 1, 0, 8, 8) : !f32, !f32, !f32

  // Ops that may start where their source does.
  lt.cast %halves, %t round(rint) count(512) : !f16, !f32
  lt.whole_reduce_sum %t, %t mask(64) repeat(8) : !f32, !f32
  lt.block_reduce_max %t, %t mask(64) repeat(8) : !f32, !f32
  lt.pair_reduce_sum %t, %t mask(64) repeat(8) : !f32, !f32
  lt.compare %bits, %t, %other mode(lt) count(512) : !bits, !f32, !f32
  %n = lt.gather_mask %t, %t pattern(2) count(512) : !f32, !f32 -> index
  lt.transpose %halves, %halves : !f16, !f16
  lt.softmax %t, %t shape(4, 16) : !f32, !f32

  // A total may go anywhere.
  lt.reduce_sum %block1, %t, %t count(512) : !f32, !f32, !f32
  return
}

func.func @later_repeat() {
  %t = lt.alloc size(192) : !f32
  %repeat1 = lt.slice %t offset(64) : !f32 -> !f32
  lt.abs %repeat1, %t count(128) : !f32, !f32
  // LATER: :[[@LINE-1]]:3: error: {{.*}} reads element 64 of its source (repeat 1, lane 0), {{.*}} element 0 of its destination (repeat 0, lane 0) [overlap fault
  // LATER: note: no repeat may read an earlier repeat's result
  return
}

func.func @first_source_accumulates() {
  %sum = lt.alloc size(64) : !f32
  %rows = lt.alloc size(128) : !f32
  lt.add %sum, %sum, %rows mask(64) repeat(2) strides(1, 1, 1, 0, 0, 8) : !f32, !f32, !f32
  // FIRST: :[[@LINE-1]]:3: error: {{.*}} [overlap fault
  // FIRST: note: only the second source
  return
}

func.func @division_accumulates() {
  %ratio = lt.alloc size(64) : !f32
  %rows = lt.alloc size(128) : !f32
  lt.div %ratio, %rows, %ratio mask(64) repeat(2) strides(1, 1, 1, 0, 8, 0) : !f32, !f32, !f32
  // DIVISION: :[[@LINE-1]]:3: error: {{.*}} [overlap fault
  return
}

func.func @widening_cast() {
  %t = lt.alloc size(64) : !f32
  %halves = lt.reinterpret_cast %t : !f32 -> !f16
  lt.cast %t, %halves round(none) count(64) : !f32, !f16
  // WIDENING: :[[@LINE-1]]:3: error: {{.*}} [overlap fault
  return
}

func.func @copy_in_place() {
  %t = lt.alloc size(64) : !f32
  lt.data_copy %t, %t count(64) : !f32, !f32
  // COPY: :[[@LINE-1]]:3: error: {{.*}} [overlap fault
  return
}

// Only the second gather's offsets reach the elements that it writes.
func.func @gather_in_place() {
  %zero = arith.constant 0 : i32
  %t = lt.alloc size(64) : !f32
  %offsets = lt.alloc size(8) : !i32
  lt.duplicate %offsets, %zero count(8) : !i32, i32
  lt.gather %t, %t, %offsets base(32) count(8) : !f32, !f32, !i32
  lt.gather %t, %t, %offsets base(28) count(8) : !f32, !f32, !i32
  // GATHER: :[[@LINE-1]]:3: error: {{.*}} reads element 7 {{.*}} [overlap fault
  return
}

func.func @shifted_transpose() {
  %t = lt.alloc size(272) : !f16
  %row1 = lt.slice %t offset(16) : !f16 -> !f16
  lt.transpose %row1, %t : !f16, !f16
  // TRANSPOSE: :[[@LINE-1]]:3: error: {{.*}} [overlap fault
  return
}
