// The rules of tapes that the ops' own types and places show.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @tape_without_a_tape() {
  // expected-error @below {{must give one !nd.tape, and then what its region yields}}
  nd.tape ({ nd.yield }) : () -> ()
  return
}

// -----

func.func @two_tapes() {
  // expected-error @below {{must give one !nd.tape, and then what its region yields}}
  %r:2 = nd.tape ({ nd.yield }) : () -> (!nd.tape, !nd.tape)
  return
}

// -----

func.func @watch_outside_a_tape(%a: tensor<f32>) {
  // expected-error @below {{must stand directly in the region of an nd.tape}}
  nd.watch %a : (tensor<f32>) -> ()
  return
}

// -----

func.func @tape_from_an_argument(%a: !nd.tape) {
  // expected-error @below {{must stand in the same block as the nd.tape that makes its tape}}
  %r = nd.watched_variables %a : (!nd.tape) -> tensor<?x!nd.string>
  return
}

// -----

func.func @tape_that_is_returned() -> !nd.tape {
  // expected-error @below {{has its tape used by func.return}}
  // expected-note @below {{only nd.gradient and nd.watched_variables take a tape}}
  %tape = nd.tape ({ nd.yield }) : () -> !nd.tape
  return %tape : !nd.tape
}

// -----

nd.variable @steps = dense<0> : tensor<i64>
func.func @watching_integers() {
  %tape = nd.tape ({
    // expected-error @below {{names the variable '@steps', which is 'tensor<i64>'}}
    // expected-note @below {{use one of f16, bf16, f32 or f64}}
    nd.watch {variables = [@steps]} : () -> ()
    nd.yield
  }) : () -> !nd.tape
  return
}

// -----

func.func @tape_used_in_a_branch(%i: tensor<i32>) {
  %tape = nd.tape ({ nd.yield }) : () -> !nd.tape
  nd.switch_case %i ({
    // expected-error @below {{must stand in the same block as the nd.tape that makes its tape}}
    %names = nd.watched_variables %tape : (!nd.tape) -> tensor<?x!nd.string>
    nd.yield
  }) : (tensor<i32>) -> ()
  return
}

// -----

!v = tensor<2xf32>
func.func @target_from_elsewhere(%x: !v) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has a target that is not a result of its tape}}
  // expected-note @below {{compute it in the tape's region, and yield it}}
  %dx = nd.gradient %tape, %x, %x : (!nd.tape, !v, !v) -> !v
  return
}

// -----

!v = tensor<2xf32>
func.func @second_gradient(%x: !v) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  // expected-error @below {{is the second gradient of its tape}}
  // expected-note @below {{give the tape the attribute persistent = true}}
  %again = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return
}

// -----

!v = tensor<2xf32>
func.func @both_lists_of_variables(%x: !v) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has both 'variables' and 'all_variables'}}
  // expected-note @below {{keep one of them}}
  nd.gradient %tape, %y {variables = [], all_variables = "watched"} : (!nd.tape, !v) -> ()
  return
}

// -----

!v = tensor<2xf32>
func.func @missing_seed(%x: !v) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has output_gradient = true, but no seed}}
  // expected-note @below {{add it as the last operand}}
  nd.gradient %tape, %y {output_gradient = true} : (!nd.tape, !v) -> ()
  return
}

// -----

!v = tensor<2xf32>
func.func @seed_of_another_element(%x: !v, %seed: tensor<2xf64>) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has a seed of 'f64' for a target of 'f32'}}
  // expected-note @below {{convert it with nd.cast}}
  nd.gradient %tape, %y, %seed {output_gradient = true} : (!nd.tape, !v, tensor<2xf64>) -> ()
  return
}

// -----

!v = tensor<2xf32>
func.func @seed_of_another_shape(%x: !v, %seed: tensor<1xf32>) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has the shapes [1] and [2], which differ on axis 0}}
  // expected-note @below {{the seed has the target's shape}}
  nd.gradient %tape, %y, %seed {output_gradient = true} : (!nd.tape, !v, tensor<1xf32>) -> ()
  return
}

// -----

!v = tensor<2xf32>
func.func @source_without_a_result(%x: !v) {
  %tape, %y = nd.tape ({ nd.yield %x : !v }) : () -> (!nd.tape, !v)
  // expected-error @below {{has 1 result(s), but 0 are written}}
  nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> ()
  return
}
