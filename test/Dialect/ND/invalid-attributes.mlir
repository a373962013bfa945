// Attributes that are unknown, missing or misspelled, and axes that do not exist.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @unknown_attribute(%a: tensor<4xf32>) {
  // expected-error @below {{has the unknown attribute 'keep_dims'}}
  // expected-note @below {{it takes: axis, keepdims}}
  %r = nd.reduce_sum %a {keep_dims = true} : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @attribute_where_none_is_taken(%a: tensor<4xf32>) {
  // expected-error @below {{has the unknown attribute 'axis'}}
  // expected-note @below {{it takes none}}
  %r = nd.exp %a {axis = 0} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @missing_attribute(%a: tensor<4xf32>) {
  // expected-error @below {{needs the attribute 'axis': an i64, such as 1}}
  %r = nd.concat %a : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @narrow_int(%a: tensor<4xf32>) {
  // expected-error @below {{has a wrong 'axis': it must be an i64, such as 1}}
  %r = nd.softmax %a {axis = 0 : i32} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @int_for_ints(%a: tensor<4xf32>) {
  // expected-error @below {{has a wrong 'axis': it must be a list such as array<i64: 1, 2>}}
  %r = nd.reduce_sum %a {axis = 0} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @array_attribute_for_ints(%a: tensor<2x3xf32>) {
  // expected-error @below {{has a wrong 'perm': it must be a list such as array<i64: 1, 2>}}
  %r = nd.transpose %a {perm = [1, 0]} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @int_for_bool(%a: tensor<4xf32>) {
  // expected-error @below {{has a wrong 'keepdims': it must be true or false}}
  %r = nd.reduce_sum %a {keepdims = 1} : (tensor<4xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @f64_for_f32(%a: tensor<4xf32>) {
  // expected-error @below {{has a wrong 'alpha': it must be a number such as 0.1 : f32}}
  %r = nd.leaky_relu %a {alpha = 0.1} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @int_for_str(%a: tensor<4xf32>) {
  // expected-error @below {{has a wrong 'index': it must be a string in quotes}}
  %r = nd.strided_slice %a {index = 0} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @str_for_sym() {
  // expected-error @below {{has a wrong 'variable': it must be a name such as @name}}
  %r = nd.read {variable = "w"} : () -> tensor<f32>
  return
}

// -----

func.func @sym_for_syms() {
  // expected-error @below {{has a wrong 'variables': it must be a list such as [@a, @b]}}
  nd.watch {variables = @w} : () -> ()
  return
}

// -----

func.func @unknown_choice(%a: tensor<4xf32>) {
  // expected-error @below {{has a wrong 'direction': it must be one of "ASCENDING", "DESCENDING"}}
  %r = nd.sort %a {direction = "up"} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @axis_above_the_rank(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the axis 2 in 'axis', for a rank of 2}}
  // expected-note @below {{use -2 to 1}}
  %r = nd.softmax %a {axis = 2} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @axis_below_the_rank(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the axis -3 in 'axis', for a rank of 2}}
  // expected-note @below {{use -2 to 1}}
  %r = nd.softmax %a {axis = -3} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @lowest_axis(%a: tensor<4xf32>) {
  // expected-error @below {{has the axis -9223372036854775808 in 'axis', for a rank of 1}}
  // expected-note @below {{use -1 to 0}}
  %r = nd.cumsum %a {axis = -9223372036854775808} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @highest_axis(%a: tensor<4xf32>) {
  // expected-error @below {{has the axis 9223372036854775807 in 'axis', for a rank of 2}}
  // expected-note @below {{use -2 to 1}}
  %r = nd.expand_dims %a {axis = 9223372036854775807} : (tensor<4xf32>) -> tensor<4x1xf32>
  return
}

// -----

func.func @axis_of_a_scalar(%a: tensor<f32>) {
  // expected-error @below {{has the axis 0 in 'axis', for a rank of 0}}
  // expected-note @below {{a scalar has no axes}}
  %r = nd.reduce_sum %a {axis = array<i64: 0>} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @axis_named_from_both_ends(%a: tensor<2x3xf32>) {
  // expected-error @below {{names the axis 1 twice in 'axis'}}
  // expected-note @below {{name each axis once}}
  %r = nd.reduce_sum %a {axis = array<i64: 1, -1>} : (tensor<2x3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @attribute_on_a_yield(%a: tensor<i32>) {
  // expected-error @below {{'nd.yield' op takes no attributes}}
  nd.switch_case %a ({ nd.yield {a = 1} }) : (tensor<i32>) -> ()
  return
}
