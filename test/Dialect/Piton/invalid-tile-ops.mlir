// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @no_rows(%a: !piton.buffer, %n: i64, %p: i1) {
  // expected-error @below {{attribute 'rows' failed to satisfy constraint}}
  piton.matmul_tile 0 by 16 of f32 left(%a, %n, %n, %n) panel(%a, %n) sums(%a, %n, %p)
  return
}

// -----

func.func @side_is_no_power_of_two(%a: !piton.buffer, %n: i64) {
  // expected-error @below {{attribute 'side' failed to satisfy constraint}}
  piton.transpose_tile %n by %n of f32 from(%a, %n) to(%a, %n) side 6
  return
}

// -----

func.func @element_is_no_number(%a: !piton.buffer, %n: i64) {
  // expected-error @below {{attribute 'element' failed to satisfy constraint}}
  piton.scan_row %n of vector<4xf32> from %a to %a
  return
}
