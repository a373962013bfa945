// A format is verified against its values, and only numbers can be converted.

// RUN: piton-opt %s --split-input-file --verify-diagnostics=only-expected

func.func @string(%x: i64) {
  // expected-error @below {{does not know the conversion '%s'}}
  lt.printf "%s", %x : i64
  return
}

// -----

func.func @write_back(%x: i64) {
  // expected-error @below {{does not know the conversion '%n'}}
  lt.printf "%n", %x : i64
  return
}

// -----

func.func @width_from_a_value(%x: i32) {
  // expected-error @below {{does not know the conversion '%*'}}
  lt.printf "%*d", %x : i32
  return
}

// -----

func.func @huge_width(%x: i32) {
  // expected-error @below {{does not know the conversion '%999'}}
  lt.printf "%999999d", %x : i32
  return
}

// -----

func.func @unfinished(%x: i32) {
  // expected-error @below {{does not know the conversion '%'}}
  lt.printf "%d %", %x : i32
  return
}

// -----

func.func @too_few_values(%x: i32) {
  // expected-error @below {{has 2 conversion(s)}}
  lt.printf "%d %d", %x : i32
  return
}

// -----

func.func @too_many_values(%x: i32) {
  // expected-error @below {{has 0 conversion(s)}}
  lt.printf "none", %x : i32
  return
}

// -----

func.func @float_as_integer(%x: f32) {
  // expected-error @below {{type 'f32' with '%d'}}
  lt.printf "%d", %x : f32
  return
}

// -----

func.func @integer_as_float(%x: index) {
  // expected-error @below {{type 'index' with '%f'}}
  lt.printf "%f", %x : index
  return
}
