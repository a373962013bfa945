// RUN: piton-opt %s --lt-expand-for-device | FileCheck %s --implicit-check-not=call --implicit-check-not=func.func
// Helpers are inlined at any depth, and then go.
!t = !lt.tensor<8xf32, veccalc>

func.func private @tail(%t: !t) -> !t {
  lt.abs %t, %t count(8) : !t, !t
  return %t : !t
}

func.func private @middle(%t: !t) -> !t {
  %same = call @tail(%t) : (!t) -> !t
  return %same : !t
}

// CHECK-LABEL: func.func @kernel
// CHECK-NEXT: %[[T:.*]] = lt.alloc
// CHECK-NEXT: lt.abs %[[T]], %[[T]]
// CHECK-NEXT: lt.exp %[[T]], %[[T]]
func.func @kernel() {
  %t = lt.alloc : !t
  %same = call @middle(%t) : (!t) -> !t
  lt.exp %same, %same count(8) : !t, !t
  return
}
