// Doubles the first %n of eight numbers. Any %n above 8 is a fault at line 6.
!t = !lt.tensor<8xf32, veccalc>
func.func @double(%x: memref<8xf32>, %n: index, %y: memref<8xf32> {piton.out}) {
  %t = lt.alloc : !t
  lt.data_copy %t, %x count(8) : !t, memref<8xf32>
  lt.add %t, %t, %t count(%n) : !t, !t, !t
  lt.data_copy %y, %t count(8) : memref<8xf32>, !t
  return
}
