// RUN: piton-opt %s --nd-decompose --split-input-file --verify-diagnostics

func.func @second_gradient(%x: tensor<f32>) {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %first = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  // expected-error @+2 {{is the second gradient of its tape}}
  // expected-note @+1 {{persistent = true}}
  %second = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @gradient_in_another_block(%x: tensor<f32>, %p: tensor<i1>) {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %d = nd.cond %p ({
    // expected-error @+1 {{must stand in the same block}}
    %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
    nd.yield %dx : tensor<f32>
  }, {
    nd.yield %x : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @target_made_after_the_tape(%x: tensor<f32>) {
  %tape, %y = nd.tape ({
    nd.watch %x : (tensor<f32>) -> ()
    %r = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %z = nd.square %y : (tensor<f32>) -> tensor<f32>
  // expected-error @+2 {{has a target that is not a result of its tape}}
  // expected-note @+1 {{yield it}}
  %dx = nd.gradient %tape, %z, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @watch_in_a_branch(%x: tensor<f32>, %p: tensor<i1>) {
  %tape, %y = nd.tape ({
    %r = nd.cond %p ({
      // expected-error @+1 {{must stand directly in the region of an nd.tape}}
      nd.watch %x : (tensor<f32>) -> ()
      nd.yield %x : tensor<f32>
    }, {
      nd.yield %x : tensor<f32>
    }) : (tensor<i1>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  return
}

// -----

func.func @source_not_watched(%x: tensor<f32>) {
  %tape, %y = nd.tape ({
    %r = nd.square %x : (tensor<f32>) -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  // expected-error @+2 {{does not depend on its source 0}}
  // expected-note @+1 {{watch it}}
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, tensor<f32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

nd.variable @frozen = dense<1.0> : tensor<f32> {trainable = false}

func.func @variable_not_trainable() {
  %tape, %y = nd.tape ({
    %r = nd.read {variable = @frozen} : () -> tensor<f32>
    nd.yield %r : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  // expected-error @+2 {{does not depend on the variable '@frozen'}}
  // expected-note @+1 {{watch it}}
  %d = nd.gradient %tape, %y {variables = [@frozen]} : (!nd.tape, tensor<f32>) -> tensor<f32>
  return
}
