// RUN: %python %S/../Inputs/faults.py %s

!t = !lt.tensor<64xf32, veccalc>
!rest = !lt.tensor<?xf32, veccalc>
!offsets = !lt.tensor<64xi32, veccalc>

func.func @lanes(%written: index, %read: index) {
  %a = lt.alloc size(%written) : !rest
  %b = lt.alloc size(%read) : !rest
  // FAULT 8 9: writes up to element 8 of its destination, which has 8 elements
  // FAULT 9 8: reads up to element 8 of its
  lt.abs %a, %b count(9) : !rest, !rest
  return
}

func.func @global(%gap: index, %x: memref<16xf32> {piton.out}) {
  %t = lt.alloc : !t
  // FAULT 1: reads up to element 23 of its source, which has 16 elements
  lt.data_copy %t, %x blocks(2, 1, %gap, 0) : !t, memref<16xf32>
  return
}

// No result here is used, and each fault is still reported.
func.func @views(%offset: index, %at: index) {
  %t = lt.alloc : !t
  // FAULT 65 0: has offset(65) in a view of 64 elements
  %rest = lt.slice %t offset(%offset) : !t -> !rest
  // FAULT 57 0: takes 8 elements at offset(57) from a view of 64
  %block = lt.slice %t offset(%offset) : !t -> !lt.tensor<8xf32, veccalc>
  // FAULT 8 0: makes 64 elements of 'i32', but only 56 fit its source
  %integers = lt.reinterpret_cast %rest : !rest -> !offsets
  // FAULT 0 -1: has at(-1) in a view of 64 elements
  %value = lt.get_value %t at(%at) : !t -> f32
  return
}

// Lane j has the address base + 4 * j.
func.func @indexed(%gather_base: index, %scatter_base: index) {
  %four = arith.constant 4 : i32
  %zero = arith.constant 0 : i32
  %a = lt.alloc : !t
  %b = lt.alloc : !t
  %offsets = lt.alloc : !offsets
  lt.create_vec_index %offsets, %zero count(64) : !offsets, i32
  lt.muls %offsets, %offsets, %four count(64) : !offsets, !offsets, i32
  // FAULT 16 0: has the byte address 256 in lane 60, but its source has 256 bytes
  lt.gather %a, %b, %offsets base(%gather_base) count(64) : !t, !t, !offsets
  // FAULT 0 4: has the byte address 256 in lane 63, but its destination has 256 bytes
  lt.scatter %b, %a, %offsets base(%scatter_base) count(64) : !t, !t, !offsets
  return
}

func.func @gather_mask(%room: index) {
  %src = lt.alloc : !t
  %dst = lt.alloc size(%room) : !rest
  // FAULT 31: chooses 32 elements, but its destination has 31
  %n = lt.gather_mask %dst, %src pattern(1) count(64) : !rest, !t -> index
  return
}
