// Gradients that cannot be taken, which only recording the tape shows.
//
// RUN: piton-opt %s --nd-decompose --split-input-file --verify-diagnostics -o /dev/null

!v = tensor<2xf32>
func.func @source_not_watched(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    %e = nd.exp %x : (!v) -> !v
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  // expected-error @below {{has a target that does not depend on its source 0}}
  // expected-note @below {{watch it before the ops that use it, and keep to differentiable ops}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
func.func @watched_too_late(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    %e = nd.exp %x : (!v) -> !v
    nd.watch %x : (!v) -> ()
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  // expected-error @below {{has a target that does not depend on its source 0}}
  // expected-note @below {{watch it before the ops that use it, and keep to differentiable ops}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
func.func @chain_broken_by_rounding(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %e = nd.floor %x : (!v) -> !v
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  // expected-error @below {{has a target that does not depend on its source 0}}
  // expected-note @below {{watch it before the ops that use it, and keep to differentiable ops}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
func.func @op_without_a_gradient(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    // expected-error @below {{'nd.truncatemod' op has no gradient, but one would have to pass}}
    %e = nd.truncatemod %x, %x : (!v, !v) -> !v
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  // expected-note @below {{this asks for it; nd.stop_gradient on the op's result would treat that}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
func.func @through_a_callback(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    // expected-error @below {{'nd.py_function' op has no gradient, but one would have to pass}}
    %e = nd.py_function %x {callback = "f"} : (!v) -> !v
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  // expected-note @below {{this asks for it; nd.stop_gradient on the op's result would treat that}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
func.func @through_complex_division(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %z = nd.complex %x, %x : (!v, !v) -> tensor<2xcomplex<f32>>
    // expected-error @below {{'nd.realdiv' op has no gradient, but one would have to pass through}}
    %q = nd.realdiv %z, %z
        : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
    %e = nd.real %q : (tensor<2xcomplex<f32>>) -> !v
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  // expected-note @below {{this asks for it; nd.stop_gradient on the op's result would treat that}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
func.func @recursion(%x: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    // expected-error @below {{is recursive, which a tape cannot record}}
    // expected-note @below {{use nd.while_loop instead}}
    %e = func.call @recursion(%x) : (!v) -> !v
    nd.yield %e : !v
  }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}

// -----

!v = tensor<2xf32>
nd.variable @w = dense<1.0> : tensor<2xf32>
func.func @variable_never_read(%x: !v) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has a target that does not depend on the variable '@w'}}
  // expected-note @below {{watch it before the ops that use it, and keep to differentiable ops}}
  %dw = nd.gradient %tape, %y {variables = [@w]} : (!nd.tape, !v) -> !v
  return
}
