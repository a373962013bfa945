// Copies between the wrong places, or of the wrong sizes.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @global_to_global(%g: memref<8xf32>) {
  // expected-error @below {{copies from global to global memory [type fault]}}
  // expected-note @below {{copy through a local tensor}}
  lt.data_copy %g, %g count(8) : memref<8xf32>, memref<8xf32>
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
func.func @converting_copy(%h: !h, %g: memref<256xf32>) {
  // expected-error @below {{has 'f32' elements in its source, but 'f16' elements in its destination}}
  // expected-note @below {{give both one element type, and convert with lt.cast}}
  lt.data_copy %h, %g count(16) : !h, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @part_of_a_data_block(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has count(7), which is not a whole number of 32-byte data blocks [parameter fault]}}
  // expected-note @below {{use a multiple of 8 elements, or lt.data_copy_pad for any length}}
  lt.data_copy %t, %g count(7) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @too_many_rows(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a row count of 4096 in blocks(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 4095}}
  lt.data_copy %t, %g blocks(4096, 0, 0, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @row_too_long(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a row length of 65536 in blocks(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 65535}}
  lt.data_copy %t, %g blocks(0, 65536, 0, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @negative_source_gap(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a source gap of -1 in blocks(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 65535}}
  lt.data_copy %t, %g blocks(1, 1, -1, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @destination_gap_too_wide(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a destination gap of 65536 in blocks(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 65535}}
  lt.data_copy %t, %g blocks(1, 1, 0, 65536) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @gap_takes_a_row_past_the_end(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{reads up to element 263 of its source}}
  // expected-note @below {{at least 264 elements}}
  lt.data_copy %t, %g blocks(2, 1, 31, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @padded_local_to_local(%t: !t) {
  // expected-error @below {{copies between two local tensors}}
  // expected-note @below {{use lt.data_copy or lt.copy}}
  lt.data_copy_pad %t, %t blocks(1, 4, 0, 0) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @padding_outwards(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{pads a copy to global memory}}
  // expected-note @below {{leave out the fill value and pad(...)}}
  lt.data_copy_pad %g, %t blocks(1, 4, 0, 0) pad(0, 0) : memref<256xf32>, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @fill_outwards(%t: !t, %g: memref<256xf32>, %s: f32) {
  // expected-error @below {{pads a copy to global memory}}
  // expected-note @below {{leave out the fill value}}
  lt.data_copy_pad %g, %t, %s blocks(1, 4, 0, 0) : memref<256xf32>, !t, f32
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @fill_of_another_type(%t: !t, %g: memref<256xf32>, %s: i32) {
  // expected-error @below {{has a scalar of type 'i32' for elements of type 'f32'}}
  // expected-note @below {{use a scalar of type 'f32'}}
  lt.data_copy_pad %t, %g, %s blocks(1, 4, 0, 0) : !t, memref<256xf32>, i32
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @padded_row_too_long(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a row length of 2097152 in blocks(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 2097151}}
  lt.data_copy_pad %t, %g blocks(0, 2097152, 0, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @left_padding_over_a_block(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a left padding of 9 in pad(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 8}}
  lt.data_copy_pad %t, %g blocks(1, 4, 0, 0) pad(9, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @negative_right_padding(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has a right padding of -1 in pad(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 8}}
  lt.data_copy_pad %t, %g blocks(1, 4, 0, 0) pad(0, -1) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @row_splits_an_element(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has rows of 7 bytes and a global gap of 0 bytes, which split an element}}
  // expected-note @below {{both count bytes: use multiples of 4}}
  lt.data_copy_pad %t, %g blocks(1, 7, 0, 0) : !t, memref<256xf32>
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @global_gap_splits_an_element(%t: !t, %g: memref<256xf32>) {
  // expected-error @below {{has rows of 4 bytes and a global gap of 2 bytes}}
  // expected-note @below {{use multiples of 4}}
  lt.data_copy_pad %g, %t blocks(2, 4, 1, 2) : memref<256xf32>, !t
  return
}

// -----

!t = !lt.tensor<7xf32, vecin>
func.func @whole_slot_must_fit(%t: !t, %g: memref<7xf32>) {
  // expected-error @below {{writes up to element 7 of its destination, which has 7 elements}}
  // expected-note @below {{at least 8 elements}}
  lt.data_copy_pad %t, %g blocks(1, 28, 0, 0) : !t, memref<7xf32>
  return
}
