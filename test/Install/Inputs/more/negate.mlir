!local = !lt.tensor<8xf32, veccalc>

func.func @main(%x: memref<8xf32>, %y: memref<8xf32> {piton.out}) {
  %minus_one = arith.constant -1.0 : f32
  %t = lt.alloc : !local
  lt.data_copy %t, %x count(8) : !local, memref<8xf32>
  lt.muls %t, %t, %minus_one count(8) : !local, !local, f32
  lt.data_copy %y, %t count(8) : memref<8xf32>, !local
  return
}
