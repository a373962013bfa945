// RUN: %export && %run_exported --input=4xi32=5,6,0,8 --expect=4xi32=-5,-6,0,8
// What a while loop's condition reads is read in each round.

func.func @negate_until_zero(%x: memref<4xi32>) {
  %first = arith.constant 0 : index
  %one = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %end:2 = scf.while (%at = %first) : (index) -> (index, i32) {
    %element = lt.get_value %x at(%at) : memref<4xi32> -> i32
    %goes_on = arith.cmpi ne, %element, %zero : i32
    scf.condition(%goes_on) %at, %element : index, i32
  } do {
  ^bb0(%at: index, %element: i32):
    %negated = arith.subi %zero, %element : i32
    lt.set_value %x, %negated at(%at) : memref<4xi32>, i32
    %next = arith.addi %at, %one : index
    scf.yield %next : index
  }
  return
}
