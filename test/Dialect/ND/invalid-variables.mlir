// Declaring, reading and assigning variables.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @no_such_variable() {
  // expected-error @below {{names '@w', which is not a variable}}
  // expected-note @below {{declare it with nd.variable, at the top of the file}}
  %r = nd.read {variable = @w} : () -> tensor<f32>
  return
}

// -----

func.func @kernel() { return }
func.func @function_for_a_variable(%a: tensor<f32>) {
  // expected-error @below {{names '@kernel', which is not a variable}}
  // expected-note @below {{declare it with nd.variable, at the top of the file}}
  nd.assign %a {variable = @kernel} : (tensor<f32>) -> ()
  return
}

// -----

nd.variable @w = dense<1.0> : tensor<2xf32>
func.func @read_in_another_shape() {
  // expected-error @below {{gives the shape [2], but the result is written as 'tensor<3xf32>'}}
  // expected-note @below {{write the right size, or ? for any}}
  %r = nd.read {variable = @w} : () -> tensor<3xf32>
  return
}

// -----

nd.variable @w = dense<1.0> : tensor<2xf32>
func.func @assigning_another_element(%a: tensor<2xf64>) {
  // expected-error @below {{has elements of 'f64' for a variable of 'f32'}}
  // expected-note @below {{convert them with nd.cast}}
  nd.assign %a {variable = @w} : (tensor<2xf64>) -> ()
  return
}

// -----

nd.variable @w = dense<1.0> : tensor<2xf32>
func.func @assigning_does_not_broadcast(%a: tensor<1xf32>) {
  // expected-error @below {{has the shapes [1] and [2], which differ on axis 0}}
  // expected-note @below {{a variable keeps its shape, and nothing broadcasts}}
  nd.assign_add %a {variable = @w} : (tensor<1xf32>) -> ()
  return
}

// -----

// expected-error @below {{needs contents written as 'dense<...>', in a tensor of f16, bf16, f32}}
nd.variable @w = dense<1> : tensor<2xui32>

// -----

// expected-error @below {{needs contents written as 'dense<...>', in a tensor of f16, bf16, f32}}
nd.variable @w = sparse<[[0]], [1.0]> : tensor<2xf32>

// -----

// expected-error @below {{has the unknown attribute "frozen"; it takes only 'trainable'}}
nd.variable @w = dense<1.0> : tensor<2xf32> {frozen = true}

// -----

func.func @declared_in_a_function() {
  // expected-error @below {{expects parent op 'builtin.module'}}
  nd.variable @w = dense<1.0> : tensor<2xf32>
  return
}
