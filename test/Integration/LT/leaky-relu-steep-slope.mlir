// With a slope above 1, max(x, slope * x) is not leaky ReLU: it would give [-1, 6].
//
// RUN: piton-run %s --input=2xf32=-1,3 --input=f32=2 --expect=2xf32=-2,3
// RUN: piton-run %s --input=2xf32=-1,3 --input=f32=2 --expect=2xf32=-2,3 -O0

!local = !lt.tensor<8xf32, veccalc>

func.func @main(%x: memref<2xf32>, %slope: f32, %y: memref<2xf32> {piton.out}) {
  %t = lt.alloc : !local
  lt.data_copy_pad %t, %x blocks(1, 8, 0, 0) : !local, memref<2xf32>
  lt.leaky_relu %t, %t, %slope count(2) : !local, !local, f32
  lt.data_copy_pad %y, %t blocks(1, 8, 0, 0) : memref<2xf32>, !local
  return
}
