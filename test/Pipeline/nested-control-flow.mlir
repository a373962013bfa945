// An op becomes loops and branches, which every kind of region must be able to hold.
//
// RUN: piton-run %s --input=index=1 --expect=256xf32=22
// RUN: piton-run %s --input=index=1 --expect=256xf32=22 -O0

!t = !lt.tensor<256xf32, vecin>

func.func @main(%choice: index, %y: memref<256xf32> {piton.out}) {
  %one = arith.constant 1.0 : f32
  %two = arith.constant 2.0 : f32
  %limit = arith.constant 10.0 : f32
  %t = lt.alloc : !t
  lt.duplicate %t, %one count(256) : !t, f32
  // The elements go 2, 4, 5, 10, 11, and the switch doubles that.
  scf.while : () -> () {
    lt.adds %t, %t, %one count(256) : !t, !t, f32
    %x = lt.get_value %t at(0) : !t -> f32
    %more = arith.cmpf olt, %x, %limit : f32
    scf.condition(%more)
  } do {
    lt.muls %t, %t, %two count(256) : !t, !t, f32
    scf.yield
  }
  scf.index_switch %choice
  case 1 {
    lt.muls %t, %t, %two count(256) : !t, !t, f32
    scf.yield
  }
  default {
    lt.sqrt %t, %t count(256) : !t, !t
  }
  lt.data_copy %y, %t count(256) : memref<256xf32>, !t
  return
}
