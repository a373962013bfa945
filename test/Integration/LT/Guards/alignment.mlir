// RUN: %python %S/../Inputs/faults.py %s

!t = !lt.tensor<64xf32, veccalc>
!rest = !lt.tensor<?xf32, veccalc>

func.func @operand(%offset: index, %n: index) {
  %t = lt.alloc : !t
  %view = lt.slice %t offset(%offset) : !t -> !rest
  // FAULT 3 8: needs its destination aligned to 32 bytes, but it starts 12 bytes past
  // FAULT 9 0: needs its destination aligned to 32 bytes, but it starts 4 bytes past
  lt.abs %view, %t count(%n) : !rest, !t
  return
}

func.func @reinterpret_cast(%offset: index) {
  %t = lt.alloc : !t
  %view = lt.slice %t offset(%offset) : !t -> !rest
  // FAULT 1: needs its source aligned to 8 bytes, but it starts 4 bytes past
  %wide = lt.reinterpret_cast %view : !rest -> !lt.tensor<?xi64, veccalc>
  return
}

func.func @gather(%first: index) {
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %offsets = lt.alloc : !lt.tensor<8xi32, veccalc>
  %start = arith.index_cast %first : index to i32
  lt.create_vec_index %offsets, %start count(8) : !lt.tensor<8xi32, veccalc>, i32
  // FAULT 4: has the byte address 5 in lane 1, which splits an element
  lt.gather %a, %b, %offsets count(8) : !t, !t, !lt.tensor<8xi32, veccalc>
  return
}
