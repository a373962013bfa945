// A gradient that would pass through an op of upstream is refused, and not taken for zero.
//
// RUN: piton-opt %s --piton-cpu-pipeline --split-input-file --verify-diagnostics -o /dev/null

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

// -----

!v = tensor<8xf32>

func.func @in_a_condition(%x: !v, %again: i1) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    // expected-error @below {{'scf.while' op has no gradient}}
    %power = scf.while (%base = %x) : (!v) -> !v {
      %square = nd.multiply %base, %base : (!v, !v) -> !v
      scf.condition(%again) %square : !v
    } do {
    ^bb0(%square: !v):
      scf.yield %square : !v
    }
    nd.yield %power : !v
  }) : () -> (!nd.tape, !v)
  // expected-note @below {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<8xf32>

func.func @through_memory(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %stored = bufferization.to_buffer %x : !v to memref<8xf32>
    // expected-error @below {{'bufferization.to_tensor' op has no gradient}}
    %loaded = bufferization.to_tensor %stored : memref<8xf32> to !v
    %sum = nd.add %loaded, %x : (!v, !v) -> !v
    nd.yield %sum : !v
  }) : () -> (!nd.tape, !v)
  // expected-note @below {{this asks for it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}
