// Assertions, text and callbacks.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @wrong_rank(%a: tensor<2x3xf32>) {
  // expected-error @below {{failed: the shape [2, 3] has rank 2, not 1}}
  nd.assert_rank %a {rank = 1} : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @wrong_rank_with_a_message(%a: tensor<2x3xf32>) {
  // expected-error @below {{failed: need a vector (the shape [2, 3] has rank 2, not 1)}}
  nd.assert_rank %a {rank = 1, message = "need a vector"} : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @comparing_other_shapes(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{cannot broadcast the shapes [2] and [3], which differ on axis -1}}
  // expected-note @below {{counted from the end, two sizes must be equal, or one of them 1}}
  nd.assert_equal %a, %b : (tensor<2xf32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @summarize_below_all(%a: tensor<4xf32>) {
  // expected-error @below {{has summarize = -2}}
  // expected-note @below {{use 0 or more, or -1 for all}}
  nd.print %a {summarize = -2} : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @precision_too_high(%a: tensor<f32>) {
  // expected-error @below {{has precision = 129}}
  // expected-note @below {{use -1 to 128}}
  %r = nd.as_string %a {precision = 129} : (tensor<f32>) -> tensor<!nd.string>
  return
}

// -----

func.func @width_too_low(%a: tensor<f32>) {
  // expected-error @below {{has width = -2}}
  // expected-note @below {{use -1 to 4096}}
  %r = nd.as_string %a {width = -2} : (tensor<f32>) -> tensor<!nd.string>
  return
}

// -----

func.func @unknown_fill(%a: tensor<f32>) {
  // expected-error @below {{has the fill '*'}}
  // expected-note @below {{use "", " ", "0", "+" or "-"}}
  %r = nd.as_string %a {fill = "*"} : (tensor<f32>) -> tensor<!nd.string>
  return
}

// -----

func.func @scientific_and_shortest(%a: tensor<f32>) {
  // expected-error @below {{is both scientific and shortest}}
  // expected-note @below {{keep one of them}}
  %r = nd.as_string %a {scientific = true, shortest = true} : (tensor<f32>) -> tensor<!nd.string>
  return
}

// -----

func.func @precision_of_an_integer(%a: tensor<i32>) {
  // expected-error @below {{formats 'i32' with a precision, or as scientific or shortest}}
  // expected-note @below {{those are for floats}}
  %r = nd.as_string %a {precision = 2} : (tensor<i32>) -> tensor<!nd.string>
  return
}

// -----

func.func @timestamp_in_f32() {
  // expected-error @below {{gives 'tensor<f64>', but the result is written as 'tensor<f32>'}}
  // expected-note @below {{write 'tensor<f64>'}}
  %r = nd.timestamp : () -> tensor<f32>
  return
}

// -----

func.func @callback_gives_a_ragged_tensor() {
  // expected-error @below {{must give dense tensors}}
  %r = nd.py_function {callback = "f"} : () -> !nd.ragged<f32>
  return
}
