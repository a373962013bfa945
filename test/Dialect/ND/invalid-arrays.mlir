// Making, reshaping, joining and repeating tensors.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @one_hot_without_off(%a: tensor<4xi32>, %b: tensor<i32>, %c: tensor<f32>) {
  // expected-error @below {{has a value for on, but none for off}}
  // expected-note @below {{give both or neither}}
  %r = nd.one_hot %a, %b, %c : (tensor<4xi32>, tensor<i32>, tensor<f32>) -> tensor<4x?xf32>
  return
}

// -----

func.func @one_hot_of_another_type_than_on(
    %a: tensor<4xi32>, %b: tensor<i32>, %c: tensor<f32>, %d: tensor<f32>) {
  // expected-error @below {{gives 'tensor<4x?xf32>', but the result is written as}}
  // expected-note @below {{write 'tensor<4x?xf32>'}}
  %r = nd.one_hot %a, %b, %c, %d
      : (tensor<4xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<4x?xf64>
  return
}

// -----

func.func @meshgrid_with_too_few_results(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has 2 result(s), but 1 are written}}
  %r = nd.meshgrid %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @linspace_between_other_shapes(%a: tensor<2xf32>, %b: tensor<3xf32>, %c: tensor<i32>) {
  // expected-error @below {{cannot broadcast the shapes [2] and [3], which differ on axis -1}}
  // expected-note @below {{counted from the end, two sizes must be equal, or one of them 1}}
  %r = nd.linspace %a, %b, %c : (tensor<2xf32>, tensor<3xf32>, tensor<i32>) -> tensor<?x3xf32>
  return
}

// -----

func.func @size_beyond_i32(%a: tensor<65536x65536xi8>) {
  // expected-error @below {{gives 4294967296, which does not fit i32}}
  // expected-note @below {{use i64}}
  %r = nd.size %a : (tensor<65536x65536xi8>) -> tensor<i32>
  return
}

// -----

func.func @reshape_to_another_count(%a: tensor<2x3xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{cannot see the 6 elements of the shape [2, 3] as 'tensor<2x4xf32>'}}
  // expected-note @below {{keep the number of elements}}
  %r = nd.reshape %a, %b : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @reshape_to_another_rank(%a: tensor<2x3xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{has 2 entries in 'sizes', but the result is written as 'tensor<6xf32>'}}
  // expected-note @below {{give one size for each axis}}
  %r = nd.reshape %a, %b : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<6xf32>
  return
}

// -----

func.func @squeeze_of_unknown_sizes(%a: tensor<?x1xf32>) {
  // expected-error @below {{cannot tell which sizes of the shape [?, 1] are 1}}
  // expected-note @below {{name the axes in 'axis'}}
  %r = nd.squeeze %a : (tensor<?x1xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @squeeze_of_a_long_axis(%a: tensor<2x1xf32>) {
  // expected-error @below {{drops axis 0 of the shape [2, 1], whose size is not 1}}
  %r = nd.squeeze %a {axis = array<i64: 0>} : (tensor<2x1xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @perm_too_short(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the perm [0] for the shape [2, 3]}}
  // expected-note @below {{name each axis once, counting from 0}}
  %r = nd.transpose %a {perm = array<i64: 0>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @perm_with_a_repeat(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the perm [1, 1] for the shape [2, 3]}}
  // expected-note @below {{name each axis once, counting from 0}}
  %r = nd.transpose %a {perm = array<i64: 1, 1>} : (tensor<2x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @perm_from_the_end(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the perm [-1, 0] for the shape [2, 3]}}
  // expected-note @below {{name each axis once, counting from 0}}
  %r = nd.transpose %a {perm = array<i64: -1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @broadcast_to_fewer_axes(%a: tensor<2x3xf32>, %b: tensor<1xi32>) {
  // expected-error @below {{cannot broadcast the shape [2, 3] to [?], which has fewer axes}}
  %r = nd.broadcast_to %a, %b : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @concat_of_other_ranks(%a: tensor<2x3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has the shapes [2, 3] and [3], whose ranks differ}}
  // expected-note @below {{only the sizes on 'axis' may differ}}
  %r = nd.concat %a, %b {axis = 0} : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @concat_of_other_sizes(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @below {{has the shapes [2, 3] and [2, 4], which differ on axis 1}}
  // expected-note @below {{only the sizes on 'axis' may differ}}
  %r = nd.concat %a, %b {axis = 0} : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @concat_checks_past_an_unknown_size(
    %a: tensor<2x?xf32>, %b: tensor<2x3xf32>, %c: tensor<2x4xf32>) {
  // expected-error @below {{has the shapes [2, 3] and [2, 4], which differ on axis 1}}
  // expected-note @below {{only the sizes on 'axis' may differ}}
  %r = nd.concat %a, %b, %c {axis = 0}
      : (tensor<2x?xf32>, tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<6x?xf32>
  return
}

// -----

func.func @stack_of_other_sizes(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has the shapes [2] and [3], which differ on axis 0}}
  // expected-note @below {{stack tensors of one shape}}
  %r = nd.stack %a, %b : (tensor<2xf32>, tensor<3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @split_unevenly(%a: tensor<5xf32>) {
  // expected-error @below {{cannot cut axis 0 of the shape [5] into [2, 2]}}
  // expected-note @below {{the sizes must add up to 5; one of them may be -1}}
  %r:2 = nd.split %a : (tensor<5xf32>) -> (tensor<?xf32>, tensor<?xf32>)
  return
}

// -----

func.func @split_with_too_many_sizes(%a: tensor<6xf32>, %b: tensor<3xi32>) {
  // expected-error @below {{has 3 entries in 'sizes', but needs 2}}
  %r:2 = nd.split %a, %b : (tensor<6xf32>, tensor<3xi32>) -> (tensor<?xf32>, tensor<?xf32>)
  return
}

// -----

func.func @tile_with_too_few_multiples(%a: tensor<2x3xf32>, %b: tensor<1xi32>) {
  // expected-error @below {{has 1 entries in 'multiples', but needs 2}}
  %r = nd.tile %a, %b : (tensor<2x3xf32>, tensor<1xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @repeats_as_a_matrix(%a: tensor<4xf32>, %b: tensor<2x2xi32>) {
  // expected-error @below {{has repeats of the shape [2, 2]}}
  // expected-note @below {{use a scalar or a vector}}
  %r = nd.repeat %a, %b : (tensor<4xf32>, tensor<2x2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @repeats_of_another_length(%a: tensor<4xf32>, %b: tensor<3xi32>) {
  // expected-error @below {{has 3 repeats for 4 slices}}
  // expected-note @below {{give one for all, or one for each}}
  %r = nd.repeat %a, %b : (tensor<4xf32>, tensor<3xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @paddings_for_another_rank(%a: tensor<2x3xf32>, %b: tensor<1x2xi32>) {
  // expected-error @below {{has the shapes [1, 2] and [2, 2], which differ on axis 0}}
  // expected-note @below {{'paddings' needs two counts for each axis}}
  %r = nd.pad %a, %b : (tensor<2x3xf32>, tensor<1x2xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @broadcast_to_a_result_that_cannot_be(%a: tensor<2x3xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{cannot broadcast the shape [2, 3] to [2, 4], which differs on axis -1}}
  // expected-note @below {{counted from the end, a size must be the wanted one, or 1}}
  %r = nd.broadcast_to %a, %b : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @split_into_results_that_do_not_add_up(%a: tensor<4xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{cannot cut axis 0 of the shape [4] into [3, 3]}}
  // expected-note @below {{the sizes must add up to 4}}
  %r:2 = nd.split %a, %b : (tensor<4xf32>, tensor<2xi32>) -> (tensor<3xf32>, tensor<3xf32>)
  return
}
