// Ragged and sparse tensors.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

// expected-error @below {{a tensor cannot hold 'index': use f16, bf16, f32, f64, i8, i16, i32}}
func.func private @ragged_of_index(!nd.ragged<index>)

// -----

// expected-error @below {{a tensor cannot hold 'ui32': use f16, bf16, f32, f64, i8, i16, i32}}
func.func private @sparse_of_ui32(!nd.sparse<4xui32>)

// -----

// expected-error @below {{a sparse tensor has 1 to 32 axes, as in !nd.sparse<3x?xf32>}}
func.func private @sparse_scalar(!nd.sparse<f32>)

// -----

func.func @no_splits(%a: tensor<4xf32>, %b: tensor<0xi64>) {
  // expected-error @below {{has no splits}}
  // expected-note @below {{the splits start at 0, never fall, and end at the number of values}}
  %r = nd.ragged_from_row_splits %a, %b : (tensor<4xf32>, tensor<0xi64>) -> !nd.ragged<f32>
  return
}

// -----

func.func @lengths_for_other_rows(%a: tensor<2x3xf32>, %b: tensor<3xi64>) {
  // expected-error @below {{has the shapes [3] and [2], which differ on axis 0}}
  // expected-note @below {{give one length for each row}}
  %r = nd.ragged_from_tensor %a, %b : (tensor<2x3xf32>, tensor<3xi64>) -> !nd.ragged<f32>
  return
}

// -----

func.func @ragged_of_another_element(%a: tensor<2x3xf32>) {
  // expected-error @below {{gives '!nd.ragged<f32>', but the result is written as}}
  // expected-note @below {{write '!nd.ragged<f32>'}}
  %r = nd.ragged_from_tensor %a : (tensor<2x3xf32>) -> !nd.ragged<f64>
  return
}

// -----

func.func @ragged_written_as_dense(%a: tensor<2x3xf32>) {
  // expected-error @below {{gives '!nd.ragged<f32>', but the result is written as}}
  // expected-note @below {{write '!nd.ragged<f32>'}}
  %r = nd.ragged_from_tensor %a : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dense_written_as_ragged(%a: tensor<4xf32>) {
  // expected-error @below {{gives 'tensor<4xf32>', but the result is written as '!nd.ragged<f32>'}}
  // expected-note @below {{write 'tensor<4xf32>'}}
  %r = nd.identity %a : (tensor<4xf32>) -> !nd.ragged<f32>
  return
}

// -----

func.func @mean_of_integers(%a: !nd.ragged<i32>) {
  // expected-error @below {{takes the mean of 'i32'}}
  // expected-note @below {{cast the values to floats}}
  %r = nd.ragged_reduce %a {kind = "mean"} : (!nd.ragged<i32>) -> tensor<?xi32>
  return
}

// -----

func.func @map_yields_nothing(%a: !nd.ragged<f32>) {
  // expected-error @below {{must yield one vector, and give one result}}
  %r = nd.ragged_map %a ({
  ^bb0(%values: tensor<?xf32>):
    nd.yield
  }) : (!nd.ragged<f32>) -> !nd.ragged<f32>
  return
}

// -----

func.func @map_yields_a_scalar(%a: !nd.sparse<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{must yield a vector}}
  %r = nd.sparse_map %a ({
  ^bb0(%values: tensor<?xf32>):
    nd.yield %b : tensor<f32>
  }) : (!nd.sparse<4xf32>) -> !nd.sparse<4xf32>
  return
}

// -----

func.func @sparse_of_no_axes(%a: tensor<1x0xi64>, %b: tensor<1xf32>, %c: tensor<0xi64>) {
  // expected-error @below {{has an empty shape}}
  // expected-note @below {{a sparse tensor has rank 1 or more}}
  %r = nd.sparse_from_parts %a, %b, %c
      : (tensor<1x0xi64>, tensor<1xf32>, tensor<0xi64>) -> !nd.sparse<?xf32>
  return
}

// -----

func.func @coordinates_for_other_values(%a: tensor<3x2xi64>, %b: tensor<4xf32>, %c: tensor<2xi64>) {
  // expected-error @below {{has the shapes [3, 2] and [4, 2], which differ on axis 0}}
  // expected-note @below {{give one row of coordinates for each value}}
  %r = nd.sparse_from_parts %a, %b, %c
      : (tensor<3x2xi64>, tensor<4xf32>, tensor<2xi64>) -> !nd.sparse<?x?xf32>
  return
}

// -----

func.func @sparse_of_another_size(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the shapes [2, 3] and [2, 4], which differ on axis 1}}
  // expected-note @below {{write the right sizes in the result type, or ?}}
  %r = nd.sparse_from_dense %a : (tensor<2x3xf32>) -> !nd.sparse<2x4xf32>
  return
}

// -----

func.func @sparse_of_another_rank(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the shapes [2, 3] and [6], whose ranks differ}}
  // expected-note @below {{write the right sizes in the result type, or ?}}
  %r = nd.sparse_from_dense %a : (tensor<2x3xf32>) -> !nd.sparse<6xf32>
  return
}

// -----

func.func @too_large_to_be_dense(%a: !nd.sparse<4294967296x4294967296x2xf32>) {
  // expected-error @below {{has the shape [4294967296, 4294967296], which is too large}}
  // expected-note @below {{use at most 2^56 elements}}
  %r = nd.sparse_reduce_sum %a {axis = array<i64: 2>}
      : (!nd.sparse<4294967296x4294967296x2xf32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @sparse_add_does_not_broadcast(%a: !nd.sparse<2x3xf32>, %b: tensor<1x3xf32>) {
  // expected-error @below {{has the shapes [2, 3] and [1, 3], which differ on axis 0}}
  // expected-note @below {{nothing broadcasts}}
  %r = nd.sparse_add %a, %b : (!nd.sparse<2x3xf32>, tensor<1x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @inner_sizes_differ(%a: !nd.sparse<2x3xf32>, %b: tensor<4x5xf32>) {
  // expected-error @below {{multiplies the shapes [2, 3] and [4, 5], whose inner sizes 3 and 4}}
  %r = nd.sparse_dense_matmul %a, %b : (!nd.sparse<2x3xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @sequences_of_other_ranks(%a: !nd.sparse<2x3xi32>, %b: !nd.sparse<2x2x3xi32>) {
  // expected-error @below {{has the shapes [2, 3] and [2, 2, 3], whose ranks differ}}
  %r = nd.edit_distance %a, %b : (!nd.sparse<2x3xi32>, !nd.sparse<2x2x3xi32>) -> tensor<2xf32>
  return
}
