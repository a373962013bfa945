// RUN: piton-compile %s --emit=ascendc | FileCheck %s
!f = !lt.tensor<512xf32, veccalc>
!h = !lt.tensor<512xf16, veccalc>

func.func @clauses(%x: memref<?xf32>, %n: index) {
  %f = lt.alloc : !f
  %h = lt.alloc : !h
  // CHECK: Abs(f, f, n);
  lt.abs %f, %f count(%n) : !f, !f
  // CHECK: Add(f, f, f, 7, 2, {1, 1, 1, 8, 8, 8});
  lt.add %f, %f, %f mask(7) repeat(2) : !f, !f, !f
  // Braces would refuse to narrow n.
  // CHECK: Exp(f, f, 7, 2, UnaryRepeatParams(1, 1, n, n));
  lt.exp %f, %f mask(7) repeat(2) strides(1, 1, %n, %n) : !f, !f
  // CHECK: uint64_t mask[] = {0xF0, 0x1};
  // CHECK-NEXT: Relu(h, h, mask, 1, {1, 1, 8, 8});
  lt.relu %h, %h mask_bits(0xF0, 0x1) repeat(1) : !h, !h
  // CHECK: Ln<float, false>(f, f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
  lt.ln %f, %f mask(current) repeat(1) : !f, !f
  // CHECK: Cast(h, f, RoundMode::CAST_ODD, 64, 2, {1, 1, 4, 8});
  lt.cast %h, %f round(odd) mask(64) repeat(2) : !h, !f
  // CHECK: DataCopy(xGm, f, DataCopyParams(2, 1, 3, 4));
  lt.data_copy %x, %f blocks(2, 1, 3, 4) : memref<?xf32>, !f
  // CHECK: DataCopyPad(xGm, f, DataCopyExtParams(1, n, 0, 0, 0));
  lt.data_copy_pad %x, %f blocks(1, %n, 0, 0) : memref<?xf32>, !f
  return
}
