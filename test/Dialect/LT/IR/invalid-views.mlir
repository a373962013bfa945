// Buffers, views and scalar accesses.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @dynamic_without_size() {
  // expected-error @below {{has a '?' length, but no size [type fault]}}
  // expected-note @below {{write size(N) exactly when the type has}}
  %r = lt.alloc : !lt.tensor<?xf32, vecin>
  return
}

// -----

func.func @static_with_size() {
  // expected-error @below {{has both a static length and a size}}
  // expected-note @below {{write size(N) exactly when the type has}}
  %r = lt.alloc size(8) : !lt.tensor<8xf32, vecin>
  return
}

// -----

func.func @negative_size() {
  // expected-error @below {{has size(-8), which is out of range}}
  // expected-note @below {{use a number from 0 to 2147483647}}
  %r = lt.alloc size(-8) : !lt.tensor<?xf32, vecin>
  return
}

// -----

func.func @slice_to_another_position(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{which lies elsewhere [type fault]}}
  // expected-note @below {{keep the kind and the position}}
  %r = lt.slice %t offset(0) : !lt.tensor<256xf32, vecin> -> !lt.tensor<8xf32, vecout>
  return
}

// -----

func.func @slice_of_global_as_local(%g: memref<8xf32>) {
  // expected-error @below {{views 'memref<8xf32>' as '!lt.tensor<8xf32, vecin>'}}
  // expected-note @below {{move data with lt.data_copy}}
  %r = lt.slice %g offset(0) : memref<8xf32> -> !lt.tensor<8xf32, vecin>
  return
}

// -----

func.func @slice_to_another_element(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{has 'i32' elements in its result, but 'f32' elements in its source}}
  // expected-note @below {{give both one element type, and convert with lt.cast}}
  %r = lt.slice %t offset(0) : !lt.tensor<256xf32, vecin> -> !lt.tensor<8xi32, vecin>
  return
}

// -----

func.func @slice_starts_past_the_end(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{has offset(257) in a view of 256 elements [bounds fault]}}
  // expected-note @below {{use an offset from 0 to 256}}
  %r = lt.slice %t offset(257) : !lt.tensor<256xf32, vecin> -> !lt.tensor<?xf32, vecin>
  return
}

// -----

func.func @slice_ends_past_the_end(%g: memref<16xf32>) {
  // expected-error @below {{takes 8 elements at offset(9) from a view of 16}}
  // expected-note @below {{keep 0 <= offset and offset + 8 <= 16}}
  %r = lt.slice %g offset(9) : memref<16xf32> -> memref<8xf32>
  return
}

// -----

func.func @negative_offset(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{at offset(-1) from a view of 256 [bounds fault]}}
  // expected-note @below {{keep 0 <= offset}}
  %r = lt.slice %t offset(-1) : !lt.tensor<256xf32, vecin> -> !lt.tensor<8xf32, vecin>
  return
}

// -----

func.func @reinterpreting_to_another_position(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{which lies elsewhere}}
  // expected-note @below {{keep the kind and the position}}
  %r = lt.reinterpret_cast %t : !lt.tensor<256xf32, vecin> -> !lt.tensor<8xi32, veccalc>
  return
}

// -----

func.func @reinterpreting_too_many(%t: !lt.tensor<7xf16, vecin>) {
  // expected-error @below {{makes 4 elements of 'f32', but only 3 fit its source}}
  // expected-note @below {{use at most 3 elements}}
  %r = lt.reinterpret_cast %t : !lt.tensor<7xf16, vecin> -> !lt.tensor<4xf32, vecin>
  return
}

// -----

func.func @get_value_past_the_end(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{has at(256) in a view of 256 elements [bounds fault]}}
  // expected-note @below {{use an index of at least 0 and below 256}}
  %r = lt.get_value %t at(256) : !lt.tensor<256xf32, vecin> -> f32
  return
}

// -----

func.func @get_value_of_another_type(%t: !lt.tensor<256xf32, vecin>) {
  // expected-error @below {{has a scalar of type 'f16' for elements of type 'f32'}}
  // expected-note @below {{use a scalar of type 'f32'}}
  %r = lt.get_value %t at(0) : !lt.tensor<256xf32, vecin> -> f16
  return
}

// -----

func.func @set_value_before_the_start(%g: memref<8xf32>, %s: f32) {
  // expected-error @below {{has at(-1) in a view of 8 elements [bounds fault]}}
  // expected-note @below {{below 8}}
  lt.set_value %g, %s at(-1) : memref<8xf32>, f32
  return
}
