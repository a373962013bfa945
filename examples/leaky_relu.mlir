// Leaky ReLU on one tile, with its lanes given in three ways that mean the same.
//
// RUN: piton-run %s --input=512xf16=-2 --expect=512xf16=-0.2 --check
// RUN: piton-run %s --input=512xf16=3 --expect=512xf16=3 --entry=with_count
// RUN: piton-run %s --input=512xf16=-2 --expect=512xf16=-0.2 --entry=with_mask_bits

!global = memref<512xf16>
!in = !lt.tensor<512xf16, vecin>
!out = !lt.tensor<512xf16, vecout>

// A repeat holds 128 f16 lanes, so four repeats with all lanes active cover the tile.
func.func @main(%x: !global, %y: !global {piton.out}) {
  %slope = arith.constant 0.1 : f16
  %src = lt.alloc : !in
  %dst = lt.alloc : !out
  lt.data_copy %src, %x count(512) : !in, !global
  lt.leaky_relu %dst, %src, %slope mask(128) repeat(4) strides(1, 1, 8, 8) : !out, !in, f16
  lt.data_copy %y, %dst count(512) : !global, !out
  return
}

// One bit for each lane of a repeat, the low word first.
func.func @with_mask_bits(%x: !global, %y: !global {piton.out}) {
  %slope = arith.constant 0.1 : f16
  %src = lt.alloc : !in
  %dst = lt.alloc : !out
  lt.data_copy %src, %x count(512) : !in, !global
  lt.leaky_relu %dst, %src, %slope mask_bits(0xFFFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFFF) repeat(4)
      strides(1, 1, 8, 8) : !out, !in, f16
  lt.data_copy %y, %dst count(512) : !global, !out
  return
}

// The first 512 elements, however many repeats they take.
func.func @with_count(%x: !global, %y: !global {piton.out}) {
  %slope = arith.constant 0.1 : f16
  %src = lt.alloc : !in
  %dst = lt.alloc : !out
  lt.data_copy %src, %x count(512) : !in, !global
  lt.leaky_relu %dst, %src, %slope count(512) : !out, !in, f16
  lt.data_copy %y, %dst count(512) : !global, !out
  return
}
