// RUN: piton-compile %s --emit=ascendc | FileCheck %s --match-full-lines
// A whole kernel, with only the helper that it uses.

// CHECK:      #include "kernel_operator.h"
// CHECK-EMPTY:
// CHECK-NEXT: using namespace AscendC;
// CHECK-NOT:  {{.*}}inline{{.*}}
// CHECK:      __aicore__ inline void Handover() {
// CHECK-NOT:  {{.*}}inline{{.*}}
// CHECK:      extern "C" __global__ __aicore__ void scale(GM_ADDR x, float factor) {
// CHECK-NEXT:   GlobalTensor<float> xGm;
// CHECK-NEXT:   xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float *>(x));
// CHECK-EMPTY:
// CHECK-NEXT:   TPipe pipe;
// CHECK-NEXT:   TBuf<TPosition::VECCALC> tileBuf;
// CHECK-NEXT:   pipe.InitBuffer(tileBuf, 64 * sizeof(float));
// CHECK-NEXT:   LocalTensor<float> tile = tileBuf.Get<float>();
// CHECK-NEXT:   DataCopy(tile, xGm, 64);
// CHECK-NEXT:   Handover<HardEvent::MTE2_V>();
// CHECK-NEXT:   Muls(tile, tile, factor, 64);
// CHECK-NEXT:   Handover<HardEvent::V_MTE3>();
// CHECK:        DataCopy(xGm, tile, 64);
// CHECK-NEXT: }
!t = !lt.tensor<64xf32, veccalc>

func.func @scale(%x: memref<64xf32>, %factor: f32) {
  %tile = lt.alloc : !t
  lt.data_copy %tile, %x count(64) : !t, memref<64xf32>
  lt.muls %tile, %tile, %factor count(64) : !t, !t, f32
  lt.data_copy %x, %tile count(64) : memref<64xf32>, !t
  return
}
