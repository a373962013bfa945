// RUN: piton-opt %s --split-input-file --verify-diagnostics

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @unknown_role(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs an argument of its body for each source, and one of the roles each, row, column, one}}
  piton.local_map %y from(%x) ["diagonal"] shape(%n, %n) pitch(%n) within(1, 8) : !y(!x) {
  ^bb0(%a: f32):
    piton.local_yield %a : f32
  }
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @missing_role(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs an argument of its body for each source, and one of the roles each, row, column, one}}
  piton.local_map %y from(%x) [] shape(%n, %n) pitch(%n) within(1, 8) : !y(!x) {
  ^bb0(%a: f32):
    piton.local_yield %a : f32
  }
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @extra_argument(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs an argument of its body for each source, and one of the roles each, row, column, one}}
  piton.local_map %y from(%x) ["each"] shape(%n, %n) pitch(%n) within(1, 8) : !y(!x) {
  ^bb0(%a: f32, %b: f32):
    piton.local_yield %a : f32
  }
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @other_terminator(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs a body that ends in piton.local_yield}}
  piton.local_map %y from(%x) ["each"] shape(%n, %n) pitch(%n) within(1, 8) : !y(!x) {
  ^bb0(%a: f32):
    llvm.unreachable
  }
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @no_rows(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{attribute 'most_rows' failed to satisfy constraint}}
  piton.local_map %y from(%x) ["each"] shape(%n, %n) pitch(%n) within(0, 8) : !y(!x) {
  ^bb0(%a: f32):
    piton.local_yield %a : f32
  }
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @third_axis(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs an axis of 0 or 1}}
  piton.local_fold <add> %y from %x axis 2 shape(%n, %n) pitch(%n) within(1, 8) : !y, !x
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @negative_axis(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs an axis of 0 or 1}}
  piton.local_fold <add> %y from %x axis -1 shape(%n, %n) pitch(%n) within(1, 8) : !y, !x
  return
}

// -----

!y = !lt.tensor<8xi32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @index_of_a_sum(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{finds an index only along axis 1, with maximumf or minimumf}}
  piton.local_fold index <add> %y from %x axis 1 shape(%n, %n) pitch(%n) within(1, 8) : !y, !x
  return
}

// -----

!y = !lt.tensor<8xi32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @index_down_columns(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{finds an index only along axis 1, with maximumf or minimumf}}
  piton.local_fold index <maximumf> %y from %x axis 0 shape(%n, %n) pitch(%n) within(1, 8) : !y, !x
  return
}
