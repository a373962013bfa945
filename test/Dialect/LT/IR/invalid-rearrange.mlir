// Gathers, scatters, broadcasts, transposes and sorts.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

!t = !lt.tensor<256xf32, vecin>
func.func @float_offsets(%t: !t) {
  // expected-error @below {{does not take 'f32' elements in its offsets}}
  // expected-note @below {{use one of: ui32 i32}}
  lt.gather %t, %t, %t count(8) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!o = !lt.tensor<256xui32, vecin>
func.func @negative_base(%t: !t, %o: !o) {
  // expected-error @below {{has base(-4), which is out of range}}
  // expected-note @below {{use a number from 0 to 2147483647}}
  lt.gather %t, %t, %o base(-4) count(8) : !t, !t, !o
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!o = !lt.tensor<8xui32, vecin>
func.func @too_few_offsets(%t: !t, %o: !o) {
  // expected-error @below {{reads up to element 8 of its offsets}}
  // expected-note @below {{at least 9 elements}}
  lt.scatter %t, %t, %o count(9) : !t, !t, !o
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!o = !lt.tensor<256xui32, vecin>
func.func @scatter_with_block_strides(%t: !t, %o: !o) {
  // expected-error @below {{has 2 strides, but takes 1}}
  // expected-note @below {{give 0 block and 1 repeat strides}}
  lt.scatter %t, %t, %o mask(8) repeat(1) strides(1, 8) : !t, !t, !o
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!o = !lt.tensor<256xui32, vecin>
func.func @gather_stride(%t: !t, %o: !o) {
  // expected-error @below {{has a repeat stride of 4096 in strides(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 4095}}
  lt.gather %t, %t, %o mask(8) repeat(1) strides(4096) : !t, !t, !o
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @neither_bits_nor_pattern(%t: !t) {
  // expected-error @below {{needs exactly one way to choose lanes}}
  // expected-note @below {{give either a bit tensor or pattern(N)}}
  %r = lt.gather_mask %t, %t count(8) : !t, !t -> index
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!o = !lt.tensor<256xui32, vecin>
func.func @both_bits_and_pattern(%t: !t, %o: !o) {
  // expected-error @below {{needs exactly one way to choose lanes}}
  // expected-note @below {{give either}}
  %r = lt.gather_mask %t, %t, %o pattern(1) count(8) : !t, !t, !o -> index
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @unknown_pattern(%t: !t) {
  // expected-error @below {{has pattern(8), which is out of range}}
  // expected-note @below {{use a number from 1 to 7}}
  %r = lt.gather_mask %t, %t pattern(8) count(8) : !t, !t -> index
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @float_bits(%t: !t) {
  // expected-error @below {{does not take 'f32' elements in its bit tensor}}
  // expected-note @below {{use one of: ui8 ui16 ui32}}
  %r = lt.gather_mask %t, %t, %t count(8) : !t, !t, !t -> index
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!a = !lt.tensor<15xf32, vecin>
func.func @brcb_reads_eight_for_each_repeat(%t: !t, %a: !a) {
  // expected-error @below {{reads up to element 15 of its source}}
  // expected-note @below {{at least 16 elements}}
  lt.brcb %t, %a repeat(2) : !t, !a
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @transposing_f32(%t: !t) {
  // expected-error @below {{does not take 'f32' elements in its destination}}
  // expected-note @below {{use one of: f16 i16 ui16}}
  lt.transpose %t, %t : !t, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
!a = !lt.tensor<255xf16, vecin>
func.func @transposing_a_short_tile(%h: !h, %a: !a) {
  // expected-error @below {{reads up to element 255 of its source}}
  // expected-note @below {{at least 256 elements}}
  lt.transpose %h, %a : !h, !a
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @float_indices(%t: !t) {
  // expected-error @below {{does not take 'f32' elements in its indices}}
  // expected-note @below {{use one of: ui32 i32}}
  lt.sort32 %t, %t, %t repeat(1) : !t, !t, !t
  return
}

// -----

!h = !lt.tensor<256xf16, vecin>
!o = !lt.tensor<256xui32, vecin>
func.func @records_take_eight_bytes(%h: !h, %o: !o) {
  // expected-error @below {{writes up to element 383 of its destination}}
  // expected-note @below {{at least 384 elements}}
  lt.sort32 %h, %h, %o repeat(3) : !h, !h, !o
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @merging_one_list(%t: !t) {
  // expected-error @below {{has 1 lists and 1 lengths}}
  // expected-note @below {{give 2 to 4 lists, and one length for each}}
  lt.mrg_sort %t, %t lengths(1) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @merging_five_lists(%t: !t) {
  // expected-error @below {{has 5 lists and 5 lengths}}
  // expected-note @below {{give 2 to 4 lists}}
  lt.mrg_sort %t, %t, %t, %t, %t, %t lengths(1, 1, 1, 1, 1) : !t, !t, !t, !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @list_without_a_length(%t: !t) {
  // expected-error @below {{has 3 lists and 2 lengths}}
  // expected-note @below {{one length for each}}
  lt.mrg_sort %t, %t, %t, %t lengths(1, 1) : !t, !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @list_too_long(%t: !t) {
  // expected-error @below {{has a length of 4096 in lengths(...), which is out of range}}
  // expected-note @below {{use a number from 0 to 4095}}
  lt.mrg_sort %t, %t, %t lengths(1, 4096) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @merging_no_times(%t: !t) {
  // expected-error @below {{has repeat(0), which is out of range}}
  // expected-note @below {{use 1 to 255 repeats}}
  lt.mrg_sort %t, %t, %t lengths(1, 1) repeat(0) : !t, !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
!a = !lt.tensor<8xf32, vecin>
func.func @list_past_the_end(%t: !t, %a: !a) {
  // expected-error @below {{reads up to element 9 of its second list}}
  // expected-note @below {{at least 10 elements}}
  lt.mrg_sort %t, %t, %a lengths(1, 5) : !t, !t, !a
  return
}

// -----

func.func @pattern_overflows(%dst: !lt.tensor<8xf32, vecout>, %src: !lt.tensor<64xf32, vecin>) {
  // expected-error @below {{chooses 9 elements, but its destination has 8}}
  // expected-note @below {{use a destination of at least 9 elements}}
  %n = lt.gather_mask %dst, %src pattern(1) count(17)
      : !lt.tensor<8xf32, vecout>, !lt.tensor<64xf32, vecin> -> index
  return
}
