// scf.index_switch compares all 64 bits.
//
// RUN: piton-run %s --input=index=4294967297 --expect=i32=2 -O0
// RUN: piton-run %s --input=index=4294967297 --expect=i32=2
// RUN: piton-run %s --input=index=8589934593 --expect=i32=3
// RUN: piton-run %s --input=index=1 --expect=i32=1

func.func @main(%n: index) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %chosen = scf.index_switch %n -> i32
  case 1 { scf.yield %one : i32 }
  case 4294967297 { scf.yield %two : i32 }
  default { scf.yield %three : i32 }
  return %chosen : i32
}
