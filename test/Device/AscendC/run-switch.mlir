// RUN: %export && %run_exported --input=3xi64=-1,5000000000,705032704 --expect=3xi64=1,2,3
// The last input is the second one's low 32 bits.

func.func @cases(%x: memref<3xi64>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  scf.for %at = %zero to %three step %one {
    %element = lt.get_value %x at(%at) : memref<3xi64> -> i64
    %key = arith.index_cast %element : i64 to index
    %found = scf.index_switch %key -> i64
    case -1 {
      %number = arith.constant 1 : i64
      scf.yield %number : i64
    }
    case 5000000000 {
      %number = arith.constant 2 : i64
      scf.yield %number : i64
    }
    default {
      %number = arith.constant 3 : i64
      scf.yield %number : i64
    }
    lt.set_value %x, %found at(%at) : memref<3xi64>, i64
  }
  return
}
