// RUN: %python %S/../Inputs/faults.py %s

!t = !lt.tensor<256xf32, veccalc>

func.func @count(%n: index) {
  %t = lt.alloc : !t
  // FAULT -1: has count(-1), which is out of range
  lt.abs %t, %t count(%n) : !t, !t
  return
}

func.func @repeats(%mask: index, %repeats: index, %stride: index) {
  %t = lt.alloc : !t
  // FAULT 0 1 8: has mask(0), but a mask has at least one lane
  // FAULT 65 1 8: has mask(65), but a repeat holds 64 elements of 'f32'
  // FAULT 64 256 0: has repeat(256), which is out of range
  // FAULT 64 0 256: of 256 in strides(...), which is out of range
  lt.abs %t, %t mask(%mask) repeat(%repeats) strides(1, 1, %stride, %stride) : !t, !t
  return
}

func.func @mask_bits(%n: index) {
  %t = lt.alloc : !t
  %high = arith.index_cast %n : index to i64
  // FAULT 0: has mask_bits(0, 0), but a mask has at least one lane
  // FAULT 1: has mask_bits(0x0, 0x1), but a repeat holds only 64 elements of 'f32'
  lt.abs %t, %t mask_bits(0, %high) repeat(1) : !t, !t
  return
}

func.func @count_in_normal_mode() {
  %t = lt.alloc : !t
  // FAULT: has count(current), but the mask register is in normal mode
  lt.abs %t, %t count(current) : !t, !t
  return
}

func.func @mask_register(%n: index) {
  %t = lt.alloc : !t
  lt.set_mask_count
  // FAULT 129: has mask(129), but the register has 128 bits
  lt.set_vector_mask mask(%n)
  // FAULT 32: the mask register holds the bits (0xffffffff, 0x0), not a count
  lt.abs %t, %t count(current) : !t, !t
  return
}

func.func @shift(%n: index) {
  %t = lt.alloc : !lt.tensor<16xi16, veccalc>
  %distance = arith.index_cast %n : index to i16
  // FAULT 17: shifts elements of 'i16' by 17 bits
  lt.shift_left %t, %t, %distance count(16)
      : !lt.tensor<16xi16, veccalc>, !lt.tensor<16xi16, veccalc>, i16
  return
}

func.func @compare(%n: index) {
  %t = lt.alloc : !t
  %bits = lt.alloc : !lt.tensor<32xui8, veccalc>
  // FAULT 100: compares 100 elements, which is not a whole number of repeats
  lt.compare %bits, %t, %t mode(lt) count(%n) : !lt.tensor<32xui8, veccalc>, !t, !t
  return
}

func.func @copies(%n: index, %bytes: index, %x: memref<256xf32> {piton.out}) {
  %t = lt.alloc : !t
  // FAULT 7 4: has count(7), which is not a whole number of 32-byte data blocks
  lt.data_copy %t, %x count(%n) : !t, memref<256xf32>
  // FAULT 8 6: has rows of 6 bytes and a global gap of 0 bytes, which split an element
  lt.data_copy_pad %t, %x blocks(1, %bytes, 0, 0) : !t, memref<256xf32>
  return
}

func.func @atomic_type(%x: memref<4xi64> {piton.out}) {
  %t = lt.alloc : !lt.tensor<4xi64, vecout>
  lt.set_atomic_add
  // FAULT: copies 'i64' elements in an atomic mode
  lt.data_copy %x, %t count(4) : memref<4xi64>, !lt.tensor<4xi64, vecout>
  return
}

func.func @softmax(%columns: index) {
  %t = lt.alloc : !t
  // FAULT 7: has rows of 7 elements that start 7 elements apart
  lt.softmax %t, %t shape(2, %columns) : !t, !t
  return
}

func.func @flag(%id: index) {
  // FAULT 8: has id(8), which is out of range
  lt.set_flag pipes(mte2, v) id(%id)
  return
}
