// RUN: piton-opt %s --lt-choose-ops --split-input-file --verify-diagnostics

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xi32, veccalc>
func.func private @source_of_another_type(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs local tensors that hold its elements}}
  piton.local_map %y from(%x) ["each"] shape(%n, %n) pitch(%n) within(1, 8) : !y(!x) {
  ^bb0(%a: f32):
    piton.local_yield %a : f32
  }
  return
}

// -----

!y = memref<8xf32>
!x = !lt.tensor<8xf32, veccalc>
func.func private @global_destination(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs local tensors that hold its elements}}
  piton.local_map %y from(%x) ["each"] shape(%n, %n) pitch(%n) within(1, 8) : !y(!x) {
  ^bb0(%a: f32):
    piton.local_yield %a : f32
  }
  return
}

// -----

!y = !lt.tensor<8xi32, veccalc>
!x = !lt.tensor<8xi32, veccalc>
func.func private @float_kind_on_integers(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs local tensors that hold its elements}}
  piton.local_fold <maximumf> %y from %x axis 1 shape(%n, %n) pitch(%n) within(1, 8) : !y, !x
  return
}

// -----

!y = !lt.tensor<8xf32, veccalc>
!x = !lt.tensor<8xf32, veccalc>
func.func private @index_into_floats(%y: !y, %x: !x, %n: index) {
  // expected-error @+1 {{needs local tensors that hold its elements}}
  piton.local_fold index <maximumf> %y from %x axis 1 shape(%n, %n) pitch(%n) within(1, 8) : !y, !x
  return
}
