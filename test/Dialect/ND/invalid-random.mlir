// Random numbers, and nd.straight_through.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @integers_need_bounds(%n: tensor<1xi32>, %s: tensor<2xi64>) {
  // expected-error @below {{has the result type 'tensor<?xi32>'}}
  // expected-note @below {{use a tensor of f16, bf16, f32 or f64}}
  %r = nd.random_uniform %n, %s : (tensor<1xi32>, tensor<2xi64>) -> tensor<?xi32>
  return
}

// -----

func.func @normal_integers(%n: tensor<1xi32>, %s: tensor<2xi64>) {
  // expected-error @below {{has the result type 'tensor<?xi32>'}}
  // expected-note @below {{use a tensor of f16, bf16, f32 or f64}}
  %r = nd.random_normal %n, %s : (tensor<1xi32>, tensor<2xi64>) -> tensor<?xi32>
  return
}

// -----

func.func @one_bound(%n: tensor<1xi32>, %s: tensor<2xi64>, %b: tensor<i32>) {
  // expected-error @below {{has a low bound, but no high one}}
  // expected-note @below {{give both or neither}}
  %r = nd.random_uniform %n, %s, %b : (tensor<1xi32>, tensor<2xi64>, tensor<i32>) -> tensor<?xi32>
  return
}

// -----

!f = tensor<f32>
func.func @float_bounds(%n: tensor<1xi32>, %s: tensor<2xi64>, %b: !f) {
  // expected-error @below {{has 'tensor<f32>' for 'low', whose elements must be i8, i16, i32, i64 or ui8}}
  // expected-note @below {{convert it with nd.cast}}
  %r = nd.random_uniform %n, %s, %b, %b : (tensor<1xi32>, tensor<2xi64>, !f, !f) -> tensor<?xf32>
  return
}

// -----

!i = tensor<i32>
func.func @bounds_of_two_types(%n: tensor<1xi32>, %s: tensor<2xi64>, %a: !i, %b: tensor<i8>) {
  // expected-error @below {{has operands with elements of 'i32' and of 'i8'}}
  // expected-note @below {{nothing is promoted: convert one with nd.cast}}
  %r = nd.random_uniform %n, %s, %a, %b
    : (tensor<1xi32>, tensor<2xi64>, !i, tensor<i8>) -> tensor<?xi32>
  return
}

// -----

!i = tensor<i32>
func.func @result_unlike_the_bounds(%n: tensor<1xi32>, %s: tensor<2xi64>, %a: !i, %b: !i) {
  // expected-error @below {{gives 'tensor<?xi32>', but the result is written as 'tensor<?xi64>'}}
  // expected-note @below {{write 'tensor<?xi32>'}}
  %r = nd.random_uniform %n, %s, %a, %b : (tensor<1xi32>, tensor<2xi64>, !i, !i) -> tensor<?xi64>
  return
}

// -----

func.func @bound_of_rank_1(%n: tensor<1xi32>, %s: tensor<2xi64>) {
  // expected-error @below {{has 'tensor<1xi32>' for 'low', which must have rank 0}}
  %r = nd.random_uniform %n, %s, %n, %n
    : (tensor<1xi32>, tensor<2xi64>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xi32>
  return
}

// -----

func.func @long_seed(%n: tensor<1xi32>, %s: tensor<3xi64>) {
  // expected-error @below {{has 3 entries in 'seed', but needs 2}}
  %r = nd.random_normal %n, %s : (tensor<1xi32>, tensor<3xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @float_seed(%n: tensor<1xi32>, %s: tensor<2xf32>) {
  // expected-error @below {{has 'tensor<2xf32>' for 'seed', whose elements must be i32 or i64}}
  // expected-note @below {{convert it with nd.cast}}
  %r = nd.random_normal %n, %s : (tensor<1xi32>, tensor<2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @wrong_rank(%n: tensor<1xi32>, %s: tensor<2xi64>) {
  // expected-error @below {{gives 'tensor<?xf32>', but the result is written as 'tensor<?x?xf32>'}}
  // expected-note @below {{write 'tensor<?xf32>'}}
  %r = nd.random_uniform %n, %s : (tensor<1xi32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

!i = tensor<i32>
func.func @straight_through_of_integers(%x: !i) {
  // expected-error @below {{has 'tensor<i32>' for 'x', whose elements must be f16, bf16, f32 or f64}}
  // expected-note @below {{convert it with nd.cast}}
  %r = nd.straight_through %x, %x : (!i, !i) -> !i
  return
}

// -----

func.func @source_of_another_shape(%x: tensor<2xf32>, %y: tensor<3xf32>) {
  // expected-error @below {{has the shapes [2] and [3], which differ on axis 0}}
  // expected-note @below {{nothing broadcasts here}}
  %r = nd.straight_through %x, %y : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

!f = tensor<f32>
func.func @source_of_another_type(%x: !f, %y: tensor<f64>) {
  // expected-error @below {{has operands with elements of 'f32' and of 'f64'}}
  // expected-note @below {{nothing is promoted: convert one with nd.cast}}
  %r = nd.straight_through %x, %y : (!f, tensor<f64>) -> !f
  return
}
