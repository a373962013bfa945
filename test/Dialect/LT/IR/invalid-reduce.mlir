// Reductions, softmax and matmul.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

!t = !lt.tensor<64xi32, vecin>
func.func @summing_integers(%t: !t) {
  // expected-error @below {{does not take 'i32' elements in its destination}}
  // expected-note @below {{use one of: f16 f32}}
  lt.reduce_sum %t, %t, %t count(8) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @work_space_of_another_type(%t: !t, %h: !h) {
  // expected-error @below {{has 'f16' elements in its work space}}
  // expected-note @below {{give both one element type, and convert with lt.cast}}
  lt.reduce_sum %t, %t, %h count(8) : !t, !t, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!d = !lt.tensor<1xf32, vecin>
func.func @no_room_for_the_index(%t: !t, %d: !d) {
  // expected-error @below {{writes up to element 1 of its destination}}
  // expected-note @below {{at least 2 elements}}
  lt.reduce_max %d, %t, %t order(value_index) count(8) : !d, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @partial_reduction_with_a_count(%t: !t) {
  // expected-error @below {{does not take 'count(8)'}}
  // expected-note @below {{write mask(N|current) repeat(N)}}
  lt.whole_reduce_sum %t, %t count(8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @partial_reduction_takes_three_strides(%t: !t) {
  // expected-error @below {{has 4 strides, but takes 3}}
  // expected-note @below {{give 1 block and 2 repeat strides}}
  lt.block_reduce_max %t, %t mask(8) repeat(1) strides(1, 1, 8, 8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!d = !lt.tensor<4xf32, vecin>
func.func @slots_hold_an_index_by_default(%t: !t, %d: !d) {
  // expected-error @below {{writes up to element 7 of its destination}}
  // expected-note @below {{at least 8 elements}}
  lt.whole_reduce_min %d, %t mask(64) repeat(4) : !d, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @rows_not_whole_blocks(%t: !t) {
  // expected-error @below {{has rows of 10 elements that start 10 elements apart [parameter fault]}}
  // expected-note @below {{use a pitch of at least 10 that is a multiple of 8}}
  lt.softmax %t, %t shape(2, 10) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @pitch_below_a_row(%t: !t) {
  // expected-error @below {{has rows of 16 elements that start 8 elements apart}}
  // expected-note @below {{use a pitch of at least 16}}
  lt.softmax %t, %t shape(2, 16) pitch(8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @negative_rows(%t: !t) {
  // expected-error @below {{has a row count of -1 in shape(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 2147483647}}
  lt.softmax %t, %t shape(-1, 8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @negative_columns(%t: !t) {
  // expected-error @below {{has a column count of -8 in shape(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 2147483647}}
  lt.softmax %t, %t shape(1, -8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @last_row_past_the_end(%t: !t) {
  // expected-error @below {{writes up to element 256 of its destination}}
  // expected-note @below {{at least 257 elements}}
  lt.softmax %t, %t shape(3, 1) pitch(128) : !t, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
func.func @product_in_f16(%h: !h) {
  // expected-error @below {{does not take 'f16' elements in its destination}}
  // expected-note @below {{use one of: f32}}
  lt.matmul %h, %h, %h shape(1, 1, 1) : !h, !h, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!a = !lt.tensor<8xi8, vecin>
func.func @integer_matrices(%t: !t, %a: !a) {
  // expected-error @below {{does not take 'i8' elements in its left matrix}}
  // expected-note @below {{use one of: f16 bf16 f32}}
  lt.matmul %t, %a, %a shape(1, 1, 1) : !t, !a, !a
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @mixed_matrices(%t: !t, %h: !h) {
  // expected-error @below {{has 'f32' elements in its right matrix, but 'f16' elements in its left matrix}}
  // expected-note @below {{give both one element type, and convert with lt.cast}}
  lt.matmul %t, %h, %t shape(1, 1, 1) : !t, !h, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @bias_in_f16(%t: !t, %h: !h) {
  // expected-error @below {{does not take 'f16' elements in its bias}}
  // expected-note @below {{use one of: f32}}
  lt.matmul %t, %h, %h, %h shape(1, 1, 1) : !t, !h, !h, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @m_too_large(%t: !t) {
  // expected-error @below {{has an m of 4096 in shape(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 4095}}
  lt.matmul %t, %t, %t shape(4096, 0, 1) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @negative_n(%t: !t) {
  // expected-error @below {{has an n of -1 in shape(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 4095}}
  lt.matmul %t, %t, %t shape(1, -1, 1) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @empty_sum(%t: !t) {
  // expected-error @below {{has a k of 0 in shape(...), which is out of range}}
  // expected-note @below {{use a number from 1 to 4095}}
  lt.matmul %t, %t, %t shape(1, 1, 0) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @right_matrix_too_short(%t: !t) {
  // expected-error @below {{reads up to element 271 of its right matrix}}
  // expected-note @below {{at least 272 elements}}
  lt.matmul %t, %t, %t shape(1, 16, 17) : !t, !t, !t
  return
}
