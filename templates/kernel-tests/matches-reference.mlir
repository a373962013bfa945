// The kernel gives what its reference does, and the checker finds no fault in it.
//
// RUN: piton-run "%s" --input=256xf32=random --input=f32=1.5 --reference=wanted
// RUN: piton-run "%s" --input=256xf32=random --input=f32=1.5 --reference=wanted --check

!global = memref<256xf32>
!local = !lt.tensor<256xf32, veccalc>

func.func @scaled_relu(%x: !global, %scale: f32, %y: !global {piton.out}) {
  %t = lt.alloc : !local
  lt.data_copy %t, %x count(256) : !local, !global
  lt.muls %t, %t, %scale mask(64) repeat(4) : !local, !local, f32
  lt.relu %t, %t mask(64) repeat(4) : !local, !local
  lt.data_copy %y, %t count(256) : !global, !local
  return
}

func.func @wanted(%x: tensor<256xf32>, %scale: tensor<f32>) -> tensor<256xf32> {
  %scaled = nd.multiply %x, %scale : (tensor<256xf32>, tensor<f32>) -> tensor<256xf32>
  %y = nd.relu %scaled : (tensor<256xf32>) -> tensor<256xf32>
  return %y : tensor<256xf32>
}
