// Clauses that do not parse, or that the op does not take.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

!t = !lt.tensor<256xf32, vecin>
func.func @float_argument(%t: !t) {
  // expected-error @below {{expected an integer or a %value in count(...)}}
  lt.abs %t, %t count("8") : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @count_beyond_64_bits(%t: !t) {
  // expected-error @below {{this number in count(...) does not fit 64 bits}}
  lt.abs %t, %t count(0xFFFFFFFFFFFFFFFF) : !t, !t
  return
}

// -----

func.func @bits_beyond_64_bits() {
  // expected-error @below {{this number in mask_bits(...) does not fit 64 bits}}
  lt.set_vector_mask mask_bits(0x10000000000000000, 0)
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @no_clauses(%t: !t) {
  // expected-error @below {{lacks its clauses [type fault]}}
  // expected-note @below {{write count(N|current), or mask(N|current) repeat(N) [strides(N...)], or mask_bits(N, N)}}
  lt.abs %t, %t : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @mask_without_repeat(%t: !t) {
  // expected-error @below {{does not take 'mask(8)' [type fault]}}
  // expected-note @below {{write count(N|current), or mask(N|current) repeat(N) [strides(N...)], or mask_bits(N, N)}}
  lt.abs %t, %t mask(8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @wrong_order(%t: !t, %n: index) {
  // expected-error @below {{does not take 'repeat(N) mask(8)'}}
  // expected-note @below {{write count(N|current), or mask(N|current) repeat(N) [strides(N...)], or mask_bits(N, N)}}
  lt.abs %t, %t repeat(%n) mask(8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @strides_with_count(%t: !t) {
  // expected-error @below {{does not take 'count(8) strides(1, 1, 8, 8)'}}
  // expected-note @below {{write count(N|current), or mask(N|current) repeat(N) [strides(N...)], or mask_bits(N, N)}}
  lt.abs %t, %t count(8) strides(1, 1, 8, 8) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @one_mask_word(%t: !t) {
  // expected-error @below {{does not take 'mask_bits(0xFF) repeat(1)'}}
  // expected-note @below {{write count(N|current), or mask(N|current) repeat(N) [strides(N...)], or mask_bits(N, N)}}
  lt.abs %t, %t mask_bits(255) repeat(1) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @keyword_for_a_number(%t: !t) {
  // expected-error @below {{does not take 'count(N)'}}
  // expected-note @below {{write count(N|current), or mask(N|current) repeat(N) [strides(N...)], or mask_bits(N, N)}}
  lt.abs %t, %t count(N) : !t, !t
  return
}

// -----

!t = !lt.tensor<256xf32, vecin>
func.func @maths_op_with_a_mask(%t: !t) {
  // expected-error @below {{does not take 'mask(8) repeat(1)'}}
  // expected-note @below {{write count(N)}}
  lt.tanh %t, %t mask(8) repeat(1) : !t, !t
  return
}

// -----

func.func @unknown_keyword() {
  // expected-error @below {{does not take 'pipe(s)'}}
  // expected-note @below {{write pipe(v|mte2|mte3|all)}}
  lt.pipe_barrier pipe(s)
  return
}

// -----

func.func @misspelt_attribute() {
  // expected-error @below {{has no attribute 'manualsync'; the only one is manual_sync, on lt.alloc}}
  %r = lt.alloc {manualsync} : !lt.tensor<8xf32, vecin>
  return
}

// -----

func.func @generic_form_lacks_a_number() {
  // expected-error @below {{needs an index for each 'unit' in its clauses, but i64 in mask_bits}}
  "lt.set_vector_mask"() <{clauses = [#lt.clause<"mask", [unit]>]}> : () -> ()
  return
}

// -----

// expected-note @below {{prior use here}}
func.func @index_as_mask_bits(%n: index) {
  // expected-error @below {{expects different type than prior uses: 'i64' vs 'index'}}
  lt.set_vector_mask mask_bits(%n, 0)
  return
}
