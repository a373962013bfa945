// No view may leave the region that holds its buffer, by whatever route.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

!t = !lt.tensor<8xf32, vecin>
func.func @returned() -> !t {
  // expected-note @below {{make the buffer outside this region instead}}
  %t = lt.alloc : !t
  // expected-error @below {{passes on a view whose buffer's life ends here}}
  return %t : !t
}

// -----

!t = !lt.tensor<8xf32, vecin>
func.func @slice_yielded_from_a_loop(%outer: !t, %n: index) {
  %last = scf.for %i = %n to %n step %n iter_args(%old = %outer) -> !t {
    // expected-note @below {{make the buffer outside this region instead}}
    %t = lt.alloc : !t
    %view = lt.slice %t offset(0) : !t -> !t
    // expected-error @below {{passes on a view whose buffer's life ends here}}
    scf.yield %view : !t
  }
  return
}

// -----

!t = !lt.tensor<8xf32, vecin>
func.func @through_select_and_branch(%outer: !t, %c: i1) -> !t {
  // expected-note @below {{make the buffer outside this region instead}}
  %t = lt.alloc : !t
  %either = arith.select %c, %t, %outer : !t
  %chosen = scf.if %c -> !t {
    scf.yield %outer : !t
  } else {
    scf.yield %either : !t
  }
  // expected-error @below {{passes on a view whose buffer's life ends here}}
  return %chosen : !t
}

// -----

!t = !lt.tensor<8xf32, vecin>
func.func private @second(%a: !t, %b: !t) -> !t {
  return %b : !t
}
func.func @through_a_call(%outer: !t) -> !t {
  // expected-note @below {{make the buffer outside this region instead}}
  %t = lt.alloc : !t
  %same = call @second(%outer, %t) : (!t, !t) -> !t
  // expected-error @below {{passes on a view whose buffer's life ends here}}
  return %same : !t
}

// -----

!t = !lt.tensor<8xf32, vecin>
func.func @tensor_of_a_local_queue() -> !t {
  // expected-note @below {{make the buffer outside this region instead}}
  %q = lt.queue buffers(1) : !lt.queue<8xf32, vecin>
  %t = lt.alloc_tensor %q : !lt.queue<8xf32, vecin> -> !t
  // expected-error @below {{passes on a view whose buffer's life ends here}}
  return %t : !t
}

// -----

!t = !lt.tensor<8xf32, vecin>
func.func private @swap(%a: !t, %b: !t, %c: i1) -> !t {
  %r = scf.if %c -> !t {
    scf.yield %a : !t
  } else {
    %true = arith.constant true
    %s = func.call @swap(%b, %a, %true) : (!t, !t, i1) -> !t
    scf.yield %s : !t
  }
  return %r : !t
}
func.func private @through_a_recursive_swap(%outer: !t, %c: i1) -> !t {
  // expected-note @below {{make the buffer outside this region}}
  %t = lt.alloc : !t
  %leaked = call @swap(%outer, %t, %c) : (!t, !t, i1) -> !t
  %unused = call @swap(%t, %outer, %c) : (!t, !t, i1) -> !t
  // expected-error @below {{passes on a view whose buffer's life ends here}}
  return %leaked : !t
}
