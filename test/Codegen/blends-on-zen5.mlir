// REQUIRES: x86_64
// RUN: piton-compile %s --cpu=znver5 | FileCheck %s --check-prefix=BLEND
// RUN: piton-compile %s --cpu=icelake-server | FileCheck %s --check-prefix=MASK

// BLEND-NOT: vmulps {{.*}}{%k
// BLEND: {{vmov|vblend}}{{.*}}{%k
// MASK: vmulps {{.*}}{%k
!t = !lt.tensor<16xf32, veccalc>
func.func @leaky_relu(%x: memref<16xf32>, %y: memref<16xf32>, %slope: f32) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(16) : !t, memref<16xf32>
  lt.leaky_relu %t, %t, %slope count(16) : !t, !t, f32
  lt.data_copy %y, %t count(16) : memref<16xf32>, !t
  return
}
