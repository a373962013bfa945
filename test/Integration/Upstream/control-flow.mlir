// Loops, branches and calls.
//
// RUN: piton-run %s -O0 | FileCheck %s --match-full-lines
// RUN: piton-run %s | FileCheck %s --match-full-lines

func.func private @fibonacci(%n: index) -> index {
  %one = arith.constant 1 : index
  %small = arith.cmpi sle, %n, %one : index
  %result = scf.if %small -> index {
    scf.yield %n : index
  } else {
    %previous = arith.subi %n, %one : index
    %earlier = arith.subi %previous, %one : index
    %a = func.call @fibonacci(%previous) : (index) -> index
    %b = func.call @fibonacci(%earlier) : (index) -> index
    %sum = arith.addi %a, %b : index
    scf.yield %sum : index
  }
  return %result : index
}

func.func @main() {
  %zero = arith.constant 0 : index
  %three = arith.constant 3 : index
  %ten = arith.constant 10 : index

  // CHECK: 55
  %n = call @fibonacci(%ten) : (index) -> index
  vector.print %n : index

  // 3 + 13 + 23 + 33 + 43 + 53
  // CHECK-NEXT: 168
  %total = scf.for %i = %three to %n step %ten iter_args(%sum = %zero) -> index {
    %next = arith.addi %sum, %i : index
    scf.yield %next : index
  }
  vector.print %total : index

  scf.for %i = %n to %ten step %three {
    vector.print str "a loop with no iterations ran\n"
  }

  // The greatest common divisor of 55 and 10.
  // CHECK-NEXT: 5
  %divisor:2 = scf.while (%a = %n, %b = %ten) : (index, index) -> (index, index) {
    %more = arith.cmpi ne, %b, %zero : index
    scf.condition(%more) %a, %b : index, index
  } do {
  ^body(%a: index, %b: index):
    %rest = arith.remui %a, %b : index
    scf.yield %b, %rest : index, index
  }
  vector.print %divisor#0 : index

  // CHECK-NEXT: zero
  // CHECK-NEXT: other
  // CHECK-NEXT: six
  // CHECK-NEXT: other
  scf.for %i = %zero to %ten step %three {
    scf.index_switch %i
    case 6 {
      vector.print str "six\n"
      scf.yield
    }
    case 0 {
      vector.print str "zero\n"
      scf.yield
    }
    default {
      vector.print str "other\n"
    }
  }
  return
}
