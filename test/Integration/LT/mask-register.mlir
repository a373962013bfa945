// What each op leaves in the mask register, shown by summing ones over the current lanes.
//
// RUN: piton-run %s | FileCheck %s --match-full-lines
// RUN: piton-run %s -O0 | FileCheck %s --match-full-lines

!t = !lt.tensor<256xf32, veccalc>

func.func private @print_active_lanes(%ones: !t) {
  %sum = lt.alloc : !t
  lt.reduce_sum %sum, %ones, %sum mask(current) repeat(1) : !t, !t, !t
  %lanes = lt.get_value %sum at(0) : !t -> f32
  vector.print %lanes : f32
  return
}

func.func @main() {
  %one = arith.constant 1.0 : f32
  %ones = lt.alloc : !t
  %other = lt.alloc : !t
  // A block starts with every lane active.
  lt.duplicate %ones, %one mask(current) repeat(4) : !t, f32
  // CHECK: 64
  call @print_active_lanes(%ones) : (!t) -> ()

  // An op's own mask stays, even if the op has nothing to do; a copy's count does not clear it.
  lt.abs %other, %ones mask(5) repeat(0) : !t, !t
  lt.data_copy %other, %ones count(8) : !t, !t
  // CHECK-NEXT: 5
  call @print_active_lanes(%ones) : (!t) -> ()

  // The same bits, 0b11111, are a number in counter mode.
  lt.set_mask_count
  // CHECK-NEXT: 31
  call @print_active_lanes(%ones) : (!t) -> ()
  lt.set_vector_mask count(200)
  // CHECK-NEXT: 200
  call @print_active_lanes(%ones) : (!t) -> ()

  // And 200 is 0b11001000 in normal mode.
  lt.set_mask_norm
  // CHECK-NEXT: 3
  call @print_active_lanes(%ones) : (!t) -> ()
  lt.reset_mask
  // CHECK-NEXT: 64
  call @print_active_lanes(%ones) : (!t) -> ()

  // An op's own count goes back to normal mode, with every bit set.
  lt.set_mask_count
  lt.set_vector_mask mask(2)
  lt.abs %other, %ones count(9) : !t, !t
  // CHECK-NEXT: 64
  call @print_active_lanes(%ones) : (!t) -> ()
  return
}
