// The arith ops with two results or a condition.
//
// RUN: piton-run %s -O0 | FileCheck %s --match-full-lines
// RUN: piton-run %s | FileCheck %s --match-full-lines

memref.global @numbers : memref<2xi8> = dense<[-3, 100]>

func.func @main() {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %numbers = memref.get_global @numbers : memref<2xi8>
  %a = memref.load %numbers[%zero] : memref<2xi8>
  %b = memref.load %numbers[%one] : memref<2xi8>

  // 253 + 100 = 256 + 97
  // CHECK:      97
  // CHECK-NEXT: 1
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  vector.print %sum : i8
  vector.print %carry : i1

  // -300 = -2 * 256 + 212, and 25300 = 98 * 256 + 212
  // CHECK-NEXT: -44
  // CHECK-NEXT: -2
  // CHECK-NEXT: 98
  %low, %high = arith.mulsi_extended %a, %b : i8
  %unused, %unsigned_high = arith.mului_extended %a, %b : i8
  vector.print %low : i8
  vector.print %high : i8
  vector.print %unsigned_high : i8

  // CHECK-NEXT: -3
  %chosen = arith.select %carry, %a, %b : i8
  vector.print %chosen : i8

  // A broken promise not to overflow still wraps.
  // CHECK-NEXT: 0
  %twice = arith.addi %b, %b overflow<nsw> : i8
  %grew = arith.cmpi sgt, %twice, %b : i8
  vector.print %grew : i1
  return
}
