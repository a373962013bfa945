// Element-wise ops, casts, comparisons and selections with the wrong types or modes.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

!t = !lt.tensor<64xi32, vecin>
func.func @integer_division(%t: !t) {
  // expected-error @below {{does not take 'i32' elements in its destination [type fault]}}
  // expected-note @below {{use one of: f16 f32}}
  lt.div %t, %t, %t count(8) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @source_of_another_type(%t: !t, %h: !h) {
  // expected-error @below {{has 'f16' elements in its source, but 'f32' elements in its destination}}
  // expected-note @below {{give both one element type, and convert with lt.cast}}
  lt.abs %t, %h count(8) : !t, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @widening_one_source_only(%t: !t, %h: !h) {
  // expected-error @below {{has 'f32' elements in its second source, but 'f16' elements in its first source}}
  // expected-note @below {{give both one element type, and convert with lt.cast}}
  lt.mul_add_dst %t, %h, %t count(8) : !t, !h, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
func.func @scalar_of_another_type(%h: !h, %s: f32) {
  // expected-error @below {{has a scalar of type 'f32' for elements of type 'f16'}}
  // expected-note @below {{use a scalar of type 'f16'}}
  lt.adds %h, %h, %s count(8) : !h, !h, f32
  return
}

// -----

!t = !lt.tensor<64xui16, vecin>
func.func @unsigned_elements_take_a_signless_scalar(%t: !t, %s: i32) {
  // expected-error @below {{for elements of type 'ui16'}}
  // expected-note @below {{use a scalar of type 'i16'}}
  lt.duplicate %t, %s count(8) : !t, i32
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
!b = !lt.tensor<256xbf16, vecin>
func.func @no_such_cast(%h: !h, %b: !b) {
  // expected-error @below {{cannot convert 'f16' to 'bf16'}}
  // expected-note @below {{'f16' converts to: f32 i8 ui8 i16 i32}}
  lt.cast %b, %h round(rint) count(8) : !b, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!u = !lt.tensor<256xui32, vecin>
func.func @cast_from_unsigned(%t: !t, %u: !u) {
  // expected-error @below {{cannot convert 'ui32' to 'f32'}}
  // expected-note @below {{nothing, unless it is first reinterpreted as signed}}
  lt.cast %t, %u round(rint) count(8) : !t, !u
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!h = !lt.tensor<256xf16, vecin>
func.func @odd_when_widening(%t: !t, %h: !h) {
  // expected-error @below {{has round(odd) from 'f16' to 'f32', but that is only for 'f32' to 'f16'}}
  // expected-note @below {{use rint, floor, ceil, round or trunc}}
  lt.cast %t, %h round(odd) count(8) : !t, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @unnamed_mode_from_f32(%t: !t) {
  // expected-error @below {{from 'f32' to 'f32' the mode must be named}}
  // expected-note @below {{use rint, floor, ceil, round or trunc}}
  lt.cast %t, %t round(none) count(8) : !t, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
!i = !lt.tensor<256xi16, vecin>
func.func @unnamed_mode_from_f16(%h: !h, %i: !i) {
  // expected-error @below {{from 'f16' to 'i16' the mode must be named}}
  // expected-note @below {{use rint, floor, ceil, round or trunc}}
  lt.cast %i, %h round(none) count(8) : !i, !h
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!i = !lt.tensor<256xi64, vecin>
func.func @unnamed_mode_from_i64(%t: !t, %i: !i) {
  // expected-error @below {{from 'i64' to 'f32' the mode must be named}}
  // expected-note @below {{use rint, floor, ceil, round or trunc}}
  lt.cast %t, %i round(none) count(8) : !t, !i
  return
}

// -----

!t = !lt.tensor<256xi16, vecin>
!b = !lt.tensor<32xui8, vecin>
func.func @comparing_i16(%t: !t, %b: !b) {
  // expected-error @below {{does not take 'i16' elements in its source}}
  // expected-note @below {{use one of: f16 f32 i32}}
  lt.compare %b, %t, %t mode(eq) count(128) : !b, !t, !t
  return
}

// -----

!t = !lt.tensor<256xi32, vecin>
!b = !lt.tensor<32xui8, vecin>
func.func @ordering_i32(%t: !t, %b: !b) {
  // expected-error @below {{compares 'i32' elements in mode(lt)}}
  // expected-note @below {{use mode(eq), or lt.cast}}
  lt.compare %b, %t, %t mode(lt) count(64) : !b, !t, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
!b = !lt.tensor<32xui8, vecin>
func.func @comparing_part_of_a_repeat(%h: !h, %b: !b, %s: f16) {
  // expected-error @below {{compares 64 elements, which is not a whole number of repeats [parameter fault]}}
  // expected-note @below {{use a multiple of 128}}
  lt.compare_scalar %b, %h, %s mode(lt) count(64) : !b, !h, f16
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @comparing_into_floats(%t: !t) {
  // expected-error @below {{does not take 'f32' elements in its destination}}
  // expected-note @below {{use one of: ui8 ui16 ui32}}
  lt.compare %t, %t, %t mode(lt) count(64) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!b = !lt.tensor<7xui8, vecin>
func.func @mask_does_not_shorten_a_comparison(%t: !t, %b: !b) {
  // expected-error @below {{writes up to element 7 of its destination, which has 7 elements}}
  // expected-note @below {{at least 8 elements}}
  lt.compare %b, %t, %t mode(lt) mask(1) repeat(1) : !b, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!b = !lt.tensor<32xui8, vecin>
func.func @scalar_in_a_tensor_mode(%t: !t, %b: !b, %s: f32) {
  // expected-error @below {{has a last operand of type 'f32' in mode(tensor_tensor)}}
  // expected-note @below {{use a scalar exactly in mode(tensor_scalar)}}
  lt.select %t, %b, %t, %s mode(tensor_tensor) count(8) : !t, !b, !t, f32
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!b = !lt.tensor<32xui8, vecin>
func.func @tensor_in_the_scalar_mode(%t: !t, %b: !b) {
  // expected-error @below {{in mode(tensor_scalar)}}
  // expected-note @below {{use a scalar exactly}}
  lt.select %t, %b, %t, %t mode(tensor_scalar) count(8) : !t, !b, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!b = !lt.tensor<32xui8, vecin>
func.func @scalar_has_strides_too(%t: !t, %b: !b, %s: f32) {
  // expected-error @below {{has 4 strides, but takes 6}}
  // expected-note @below {{give 3 block and 3 repeat strides}}
  lt.select %t, %b, %t, %s mode(tensor_scalar) mask(8) repeat(1) strides(1, 1, 8, 8)
      : !t, !b, !t, f32
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!b = !lt.tensor<8xui8, vecin>
func.func @too_few_selection_bits(%t: !t, %b: !b) {
  // expected-error @below {{reads up to element 8 of its bit tensor}}
  // expected-note @below {{at least 9 elements}}
  lt.select %t, %b, %t, %t mode(tensor_tensor) count(65) : !t, !b, !t, !t
  return
}
