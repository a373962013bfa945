// RUN: %export && %run_exported --input=4xi64=0 --input=i64=10 --input=i64=84 --input=i64=60 \
// RUN:   --expect=4xi64=55,89,12,0
// A loop's variables change all at once: Fibonacci numbers, and Euclid's algorithm.
!out = memref<4xi64>

func.func @loops(%out: !out, %n: i64, %p: i64, %q: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %pair:2 = scf.for %i = %zero to %n step %one iter_args(%a = %zero, %b = %one) -> (i64, i64) : i64 {
    %sum = arith.addi %a, %b : i64
    scf.yield %b, %sum : i64, i64
  }
  %last:2 = scf.while (%a = %p, %b = %q) : (i64, i64) -> (i64, i64) {
    %goes_on = arith.cmpi ne, %b, %zero : i64
    scf.condition(%goes_on) %b, %a : i64, i64
  } do {
  ^bb0(%divisor: i64, %number: i64):
    %rest = arith.remsi %number, %divisor : i64
    scf.yield %divisor, %rest : i64, i64
  }
  lt.set_value %out, %pair#0 at(0) : !out, i64
  lt.set_value %out, %pair#1 at(1) : !out, i64
  lt.set_value %out, %last#1 at(2) : !out, i64
  lt.set_value %out, %last#0 at(3) : !out, i64
  return
}
