// Calls are inlined, so that fusion reaches across them. Those in tapes always are.
//
// RUN: piton-opt %s --nd-decompose | FileCheck %s --check-prefixes=CHECK,INLINED
// RUN: piton-opt %s --piton-inline=scope=tapes --nd-decompose | FileCheck %s --check-prefixes=CHECK,PLAIN

!v = tensor<4xf32>

func.func private @sine(%x: !v) -> !v {
  %y = nd.sin %x : (!v) -> !v
  return %y : !v
}

// CHECK-LABEL: func @outside_a_tape(
// INLINED-NEXT: nd.sin %arg0
// PLAIN-NEXT: call @sine(%arg0)
func.func @outside_a_tape(%x: !v) -> !v {
  %y = func.call @sine(%x) : (!v) -> !v
  return %y : !v
}

// CHECK-LABEL: func @inside_a_tape(
// CHECK-NOT: call
// CHECK: nd.cos %arg0
func.func @inside_a_tape(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %sine = func.call @sine(%x) : (!v) -> !v
    nd.yield %sine : !v
  }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}
