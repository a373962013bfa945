// A gradient that would pass through a `linalg` op is refused, and not taken for zero.
//
// RUN: piton-opt %s --piton-cpu-pipeline --verify-diagnostics -o /dev/null

!v = tensor<8xf32>

func.func @main(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    // expected-error @below {{'linalg.mul' op has no gradient}}
    %squares = linalg.mul ins(%x, %x : !v, !v) outs(%x : !v) -> !v
    nd.yield %squares : !v
  }) : () -> (!nd.tape, !v)
  // expected-note @below {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}
