// RUN: piton-opt %s --lt-place-buffers | FileCheck %s
// RUN: piton-opt %s --lt-place-buffers=share-above=512 | FileCheck %s --check-prefix=ROOMY
// ROOMY-NOT: lt.reinterpret_cast
!f = !lt.tensor<64xf32, veccalc>
!h = !lt.tensor<64xf16, veccalc>

// CHECK-LABEL: @one_after_the_other
// CHECK-NEXT: %[[LARGER:.*]] = lt.alloc : !lt.tensor<64xf32
// CHECK-NEXT: %[[SMALLER:.*]] = lt.reinterpret_cast %[[LARGER]]
// CHECK-NEXT: lt.abs %[[SMALLER]]
// CHECK-NEXT: lt.abs %[[LARGER]]
func.func @one_after_the_other() {
  %a = lt.alloc : !h
  lt.abs %a, %a count(64) : !h, !h
  %b = lt.alloc : !f
  lt.abs %b, %b count(64) : !f, !f
  return
}

// CHECK-LABEL: @in_two_branches
// CHECK-NEXT: lt.alloc
// CHECK-NOT: lt.alloc
func.func @in_two_branches(%c: i1) {
  scf.if %c {
    %a = lt.alloc : !f
    lt.abs %a, %a count(64) : !f, !f
  }
  scf.if %c {
    %b = lt.alloc : !f
    lt.abs %b, %b count(64) : !f, !f
  }
  return
}

// CHECK-LABEL: @not_while_a_view_is_live
// CHECK-COUNT-2: lt.alloc
func.func @not_while_a_view_is_live(%c: i1) {
  %a = lt.alloc : !f
  %view = arith.select %c, %a, %a : !f
  %b = lt.alloc : !f
  lt.abs %b, %b count(64) : !f, !f
  lt.abs %view, %view count(64) : !f, !f
  return
}

// CHECK-LABEL: @not_with_what_the_next_round_reads
// CHECK-COUNT-2: lt.alloc
func.func @not_with_what_the_next_round_reads(%n: index, %step: index) {
  %a = lt.alloc : !f
  scf.for %i = %step to %n step %step {
    lt.abs %a, %a count(64) : !f, !f
    %b = lt.alloc : !f
    lt.abs %b, %b count(64) : !f, !f
  }
  return
}

// CHECK-LABEL: @not_with_what_is_ordered_by_hand
// CHECK-COUNT-2: lt.alloc
func.func @not_with_what_is_ordered_by_hand() {
  %a = lt.alloc {manual_sync} : !f
  lt.abs %a, %a count(64) : !f, !f
  %b = lt.alloc : !f
  lt.abs %b, %b count(64) : !f, !f
  return
}
