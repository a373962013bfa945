// LLVM refuses a call without a line, and a piece may start with an op that has none.
// RUN: piton-opt %s --piton-split-functions=piece-size=1 --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s

// CHECK-COUNT-4: call @main.part{{.*}} loc("{{.*}}split-functions-location.mlir":6:1)
func.func @main(%x: i64) -> i64 {
  %a = arith.muli %x, %x : i64 loc(unknown)
  %b = arith.muli %a, %a : i64 loc(unknown)
  %c = arith.muli %b, %b : i64 loc(unknown)
  %d = arith.muli %c, %c : i64 loc(unknown)
  return %d : i64
}
