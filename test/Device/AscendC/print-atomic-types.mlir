// RUN: piton-compile %s --emit=ascendc | FileCheck %s
// The device must be told the type of each copy that adds. Piton's own run cannot show that.
!f = !lt.tensor<16xf32, veccalc>
!h = !lt.tensor<16xf16, veccalc>

// CHECK: SetAtomicAdd<float>();
// CHECK: DataCopy(xGm, f, 16);
// CHECK: SetAtomicType<half>();
// CHECK-NEXT: DataCopy(yGm, h, 16);
func.func @two_types(%x: memref<16xf32>, %y: memref<16xf16>) {
  %f = lt.alloc : !f
  %h = lt.alloc : !h
  lt.set_atomic_add
  lt.data_copy %x, %f count(16) : memref<16xf32>, !f
  lt.data_copy %y, %h count(16) : memref<16xf16>, !h
  lt.set_atomic_none
  return
}
