// RUN: %export && %run_exported --input=8xf32=1,2,3,4,5,6,7,8 --expect=8xf32=16,32,48,64,80,96,112,128
// The device has room for only one of these buffers, and never takes one back.
!big = !lt.tensor<30000xf32, veccalc>

func.func private @double(%x: memref<8xf32>) {
  %t = lt.alloc : !big
  lt.data_copy %t, %x count(8) : !big, memref<8xf32>
  lt.add %t, %t, %t count(8) : !big, !big, !big
  lt.data_copy %x, %t count(8) : memref<8xf32>, !big
  return
}

func.func @four_times(%x: memref<8xf32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  scf.for %i = %zero to %three step %one {
    func.call @double(%x) : (memref<8xf32>) -> ()
  }
  call @double(%x) : (memref<8xf32>) -> ()
  return
}
