// Broadcasting, reductions and norms.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @shapes_that_do_not_broadcast(%a: tensor<2x3xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast the shapes [2, 3] and [2], which differ on axis -1}}
  // expected-note @below {{counted from the end, two sizes must be equal, or one of them 1}}
  %r = nd.add %a, %b : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @select_broadcasts_all_three(%a: tensor<3xi1>, %b: tensor<f32>, %c: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast the shapes [3] and [2], which differ on axis -1}}
  // expected-note @below {{counted from the end, two sizes must be equal, or one of them 1}}
  %r = nd.select %a, %b, %c : (tensor<3xi1>, tensor<f32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @add_n_does_not_broadcast(%a: tensor<3xf32>, %b: tensor<1xf32>) {
  // expected-error @below {{has the shapes [3] and [1], which differ on axis 0}}
  // expected-note @below {{it does not broadcast: use nd.add for that}}
  %r = nd.add_n %a, %b : (tensor<3xf32>, tensor<1xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @bound_larger_than_x(%a: tensor<1xf32>, %b: tensor<3xf32>, %c: tensor<f32>) {
  // expected-error @below {{cannot broadcast the shape [3] to [1], which differs on axis -1}}
  // expected-note @below {{counted from the end, a size must be the wanted one, or 1}}
  %r = nd.clip_by_value %a, %b, %c : (tensor<1xf32>, tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @integer_quotient(%a: tensor<4xi32>, %b: tensor<4xi32>) {
  // expected-error @below {{gives 'tensor<4xf64>', but the result is written as 'tensor<4xi32>'}}
  // expected-note @below {{write 'tensor<4xf64>'}}
  %r = nd.divide %a, %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @complex_magnitude(%a: tensor<4xcomplex<f32>>) {
  // expected-error @below {{gives 'tensor<4xf32>', but the result is written as}}
  // expected-note @below {{write 'tensor<4xf32>'}}
  %r = nd.abs %a : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @argmax_of_nothing(%a: tensor<2x0xf32>) {
  // expected-error @below {{has nothing to choose from on axis 1 of the shape [2, 0]}}
  %r = nd.argmax %a {axis = 1} : (tensor<2x0xf32>) -> tensor<2xi64>
  return
}

// -----

func.func @norm_over_three_axes(%a: tensor<2x2x2xf32>) {
  // expected-error @below {{has 3 axes}}
  // expected-note @below {{give one for a vector norm, or two for a matrix norm}}
  %r = nd.norm %a {axis = array<i64: 0, 1, 2>} : (tensor<2x2x2xf32>) -> tensor<f32>
  return
}

// -----

func.func @norm_over_no_axes(%a: tensor<2xf32>) {
  // expected-error @below {{has 0 axes}}
  // expected-note @below {{give one for a vector norm, or two for a matrix norm}}
  %r = nd.norm %a {axis = array<i64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @matrix_norm_of_a_vector(%a: tensor<4xf32>) {
  // expected-error @below {{has the vector norm 'fro'}}
  // expected-note @below {{use "euclidean", "inf" or a positive number}}
  %r = nd.norm %a {ord = "fro"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @negative_order(%a: tensor<4xf32>) {
  // expected-error @below {{has the vector norm '-1'}}
  // expected-note @below {{use "euclidean", "inf" or a positive number}}
  %r = nd.norm %a {ord = "-1"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @unknown_matrix_norm(%a: tensor<2x2xf32>) {
  // expected-error @below {{has the matrix norm '3'}}
  // expected-note @below {{use "euclidean", "fro", "1", "2" or "inf"}}
  %r = nd.norm %a {ord = "3", axis = array<i64: 0, 1>} : (tensor<2x2xf32>) -> tensor<f32>
  return
}

// -----

func.func @global_norm_left_out(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{has 2 result(s), but 1 are written}}
  %r = nd.clip_by_global_norm %a, %b : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}
