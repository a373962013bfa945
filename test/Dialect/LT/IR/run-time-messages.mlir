// The rules in the ops' descriptions that the verifier never reports, since only a run can break them.
//
// RUN: not piton-run %s --entry=normal_mode 2>&1 | FileCheck %s --check-prefix=NORMAL
// RUN: not piton-run %s --entry=bits_as_a_count 2>&1 | FileCheck %s --check-prefix=BITS
// RUN: not piton-run %s --entry=misaligned 2>&1 | FileCheck %s --check-prefix=ALIGN
// RUN: not piton-run %s --entry=long_shift 2>&1 | FileCheck %s --check-prefix=SHIFT
// RUN: not piton-run %s --entry=unsigned_atomic 2>&1 | FileCheck %s --check-prefix=ATOMIC
// RUN: not piton-run %s --entry=huge --input=index=300000000 2>&1 | FileCheck %s --check-prefix=HUGE

!t = !lt.tensor<64xui32, vecin>
!any = !lt.tensor<?xui32, vecin>

func.func @normal_mode() {
  %t = lt.alloc : !t
  // NORMAL: :[[@LINE+2]]:3: error: {{.*}} has count(current), but the mask register is in normal mode
  // NORMAL: note: run lt.set_mask_count and lt.set_vector_mask count(N) first
  lt.copy %t, %t count(current) : !t, !t
  return
}

func.func @bits_as_a_count() {
  %t = lt.alloc : !t
  lt.set_mask_count
  lt.set_vector_mask mask_bits(3, 1)
  // BITS: :[[@LINE+2]]:3: error: {{.*}} the mask register holds the bits (0x3, 0x1), not a count
  // BITS: note: run lt.set_vector_mask count(N) first, with N up to 2147483647
  lt.copy %t, %t count(current) : !t, !t
  return
}

func.func @misaligned() {
  %t = lt.alloc : !t
  %odd = lt.slice %t offset(11) : !t -> !any
  // ALIGN: :[[@LINE+2]]:3: error: {{.*}} needs its source aligned to 32 bytes, but it starts 12 bytes past
  // ALIGN: note: slice it at a multiple of 8 elements
  lt.copy %t, %odd count(8) : !t, !any
  return
}

func.func @long_shift() {
  %t = lt.alloc : !t
  %bits = arith.constant 33 : i32
  // SHIFT: :[[@LINE+2]]:3: error: {{.*}} shifts elements of 'ui32' by 33 bits
  // SHIFT: note: shift by 0 to 32
  lt.shift_right %t, %t, %bits count(8) : !t, !t, i32
  return
}

func.func @unsigned_atomic(%g: memref<64xui32> {piton.out}) {
  %t = lt.alloc : !t
  lt.set_atomic_add
  // ATOMIC: :[[@LINE+2]]:3: error: {{.*}} copies 'ui32' elements in an atomic mode
  // ATOMIC: note: use one of f16 bf16 f32 i8 i16 i32, or run lt.set_atomic_none first
  lt.data_copy %g, %t count(8) : memref<64xui32>, !t
  return
}

func.func @huge(%n: index) {
  // HUGE: :[[@LINE+2]]:8: error: {{.*}} needs 1200000000 bytes, but Piton limits a local buffer
  // HUGE: note: work in tiles
  %t = lt.alloc size(%n) : !any
  return
}
