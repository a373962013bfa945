// Masks, counts, repeats and strides out of range, and lanes out of bounds.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

!t = !lt.tensor<256xf32, vecin>
func.func @empty_mask(%t: !t) {
  // expected-error @below {{has mask(0), but a mask has at least one lane [parameter fault]}}
  // expected-note @below {{use mask(1) to mask(64); for no lanes, use repeat(0)}}
  lt.abs %t, %t mask(0) repeat(1) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @mask_wider_than_a_repeat(%t: !t) {
  // expected-error @below {{has mask(65), but a repeat holds 64 elements of 'f32'}}
  // expected-note @below {{use mask(64) with more repeats}}
  lt.abs %t, %t mask(65) repeat(1) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @widest_operand_sets_the_repeat(%t: !t, %h: !h) {
  // expected-error @below {{has mask(128), but a repeat holds 64 elements of 'f32'}}
  // expected-note @below {{use mask(64)}}
  lt.cast %h, %t round(none) mask(128) repeat(1) : !h, !t
  return
}

// -----

func.func @mask_wider_than_the_register() {
  // expected-error @below {{has mask(129), but the register has 128 bits}}
  // expected-note @below {{use at most mask(128)}}
  lt.set_vector_mask mask(129)
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
func.func @no_mask_bits(%h: !h) {
  // expected-error @below {{has mask_bits(0, 0), but a mask has at least one lane}}
  // expected-note @below {{set a bit}}
  lt.abs %h, %h mask_bits(0, 0) repeat(1) : !h, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @high_word_first(%t: !t) {
  // expected-error @below {{has mask_bits(0x0, 0xFF), but a repeat holds only 64 elements of 'f32'}}
  // expected-note @below {{the low word comes first: use at most mask_bits(0xFFFFFFFFFFFFFFFF, 0)}}
  lt.abs %t, %t mask_bits(0, 255) repeat(1) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @negative_count(%t: !t) {
  // expected-error @below {{has count(-1), which is out of range [parameter fault]}}
  // expected-note @below {{use a number from 0 to 2147483647}}
  lt.abs %t, %t count(-1) : !t, !t
  return
}

// -----

!t = !lt.tensor<?xf32, vecin>
func.func @literal_out_of_range_beside_a_value(%t: !t, %n: index) {
  // expected-error @below {{has repeat(256), which is out of range}}
  // expected-note @below {{use 0 to 255 repeats, and a loop or count(N) for more}}
  lt.abs %t, %t mask(%n) repeat(256) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @too_few_strides(%t: !t) {
  // expected-error @below {{has 4 strides, but takes 6 [type fault]}}
  // expected-note @below {{give 3 block and 3 repeat strides}}
  lt.add %t, %t, %t mask(8) repeat(1) strides(1, 1, 8, 8) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @block_stride_of_three_tensors(%t: !t) {
  // expected-error @below {{has a block stride of 256 in strides(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 255}}
  lt.add %t, %t, %t mask(8) repeat(1) strides(256, 1, 1, 8, 8, 8) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @block_stride_of_two_tensors(%t: !t) {
  // expected-error @below {{has a block stride of 65536}}
  // expected-note @below {{use a number from 0 to 65535}}
  lt.abs %t, %t mask(8) repeat(1) strides(1, 65536, 8, 8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @repeat_stride(%t: !t) {
  // expected-error @below {{has a repeat stride of 256}}
  // expected-note @below {{use a number from 0 to 255}}
  lt.abs %t, %t mask(8) repeat(1) strides(1, 1, 8, 256) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @count_past_the_end(%t: !t) {
  // expected-error @below {{writes up to element 256 of its destination, which has 256 elements [bounds fault]}}
  // expected-note @below {{use a view of at least 257 elements, or touch fewer}}
  lt.abs %t, %t count(257) : !t, !t
  return
}

// -----

// Lane 8 of repeat 1 is element (30 + 2) * 8.
!t = !lt.tensor<256xf32, vecin>
func.func @strides_past_the_end(%t: !t) {
  // expected-error @below {{reads up to element 256 of its source}}
  // expected-note @below {{at least 257 elements}}
  lt.abs %t, %t mask(9) repeat(2) strides(1, 2, 8, 30) : !t, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
!b = !lt.tensor<64xf16, vecin>
func.func @highest_mask_bit_past_the_end(%h: !h, %b: !b) {
  // expected-error @below {{reads up to element 64 of its second source, which has 64 elements}}
  // expected-note @below {{at least 65 elements}}
  lt.add %h, %h, %b mask_bits(0, 1) repeat(1) : !h, !h, !b
  return
}

// -----

func.func @unreachable_op(%t: !lt.tensor<8xf32, vecin>, %s: f32) {
  %false = arith.constant false
  scf.if %false {
    // expected-error @below {{writes up to element 8 of its destination}}
    // expected-note @below {{at least 9 elements}}
    lt.duplicate %t, %s count(9) : !lt.tensor<8xf32, vecin>, f32
  }
  return
}
