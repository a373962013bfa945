// Slices, gathers, scatters and masks.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @begin_for_another_rank(%a: tensor<2x3xf32>, %b: tensor<1xi32>, %c: tensor<2xi32>) {
  // expected-error @below {{has 1 entries in 'begin', but needs 2}}
  %r = nd.slice %a, %b, %c : (tensor<2x3xf32>, tensor<1xi32>, tensor<2xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @size_for_another_rank(%a: tensor<2x3xf32>, %b: tensor<2xi32>, %c: tensor<3xi32>) {
  // expected-error @below {{has 3 entries in 'size', but needs 2}}
  %r = nd.slice %a, %b, %c : (tensor<2x3xf32>, tensor<2xi32>, tensor<3xi32>) -> tensor<?x?xf32>
  return
}

// -----

func.func @two_ellipses(%a: tensor<2x3xf32>) {
  // expected-error @below {{has more than one '...' in its index}}
  %r = nd.strided_slice %a {index = "..., ..."} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @too_many_items(%a: tensor<4xf32>) {
  // expected-error @below {{indexes 2 axes of the shape [4]}}
  %r = nd.strided_slice %a {index = "0, 0"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @mark_without_an_operand(%a: tensor<4xf32>) {
  // expected-error @below {{has 1 '?' in its index, but 0 operand(s) after x}}
  // expected-note @below {{give one scalar for each '?'}}
  %r = nd.strided_slice %a {index = "?"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @operand_without_a_mark(%a: tensor<4xf32>, %b: tensor<i32>) {
  // expected-error @below {{has 0 '?' in its index, but 1 operand(s) after x}}
  // expected-note @below {{give one scalar for each '?'}}
  %r = nd.strided_slice %a, %b {index = "0"} : (tensor<4xf32>, tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @item_that_is_no_number(%a: tensor<4xf32>) {
  // expected-error @below {{has 'i' in its index}}
  // expected-note @below {{write an integer, '?', 'start:stop:step', '...' or 'None'}}
  %r = nd.strided_slice %a {index = "i"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @item_beyond_i64(%a: tensor<4xf32>) {
  // expected-error @below {{has '99999999999999999999' in its index}}
  // expected-note @below {{write an integer, '?', 'start:stop:step', '...' or 'None'}}
  %r = nd.strided_slice %a {index = "99999999999999999999"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @range_of_four_parts(%a: tensor<4xf32>) {
  // expected-error @below {{has '0:4:1:' in its index}}
  // expected-note @below {{write an integer, '?', 'start:stop:step', '...' or 'None'}}
  %r = nd.strided_slice %a {index = "0:4:1:"} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @index_past_the_end(%a: tensor<4xf32>) {
  // expected-error @below {{has the index 4 on axis 0 of the shape [4]}}
  // expected-note @below {{keep it at least -4 and below 4}}
  %r = nd.strided_slice %a {index = "4"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @index_before_the_start(%a: tensor<4xf32>) {
  // expected-error @below {{has the index -5 on axis 0 of the shape [4]}}
  // expected-note @below {{keep it at least -4 and below 4}}
  %r = nd.strided_slice %a {index = "-5"} : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @step_of_zero(%a: tensor<?xf32>) {
  // expected-error @below {{has a step of 0 on axis 0}}
  // expected-note @below {{use any other step}}
  %r = nd.strided_slice %a {index = "::0"} : (tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @batch_dims_past_the_axis(%a: tensor<2x3xf32>, %b: tensor<2x2xi32>) {
  // expected-error @below {{has batch_dims = 1}}
  // expected-note @below {{use 0 to 0}}
  %r = nd.gather %a, %b {axis = 0, batch_dims = 1}
      : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @negative_batch_dims(%a: tensor<2x3xf32>, %b: tensor<2x1xi32>) {
  // expected-error @below {{has batch_dims = -1}}
  // expected-note @below {{use 0 to 1}}
  %r = nd.gather_nd %a, %b {batch_dims = -1} : (tensor<2x3xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @batches_of_other_sizes(%a: tensor<2x3xf32>, %b: tensor<4x1xi32>) {
  // expected-error @below {{has the shapes [2, 3] and [4, 1], which differ on the batch axis 0}}
  %r = nd.gather %a, %b {batch_dims = 1} : (tensor<2x3xf32>, tensor<4x1xi32>) -> tensor<2x1xf32>
  return
}

// -----

func.func @coordinates_of_unknown_length(%a: tensor<2x3xf32>, %b: tensor<4x?xi32>) {
  // expected-error @below {{has indices of the shape [4, ?] for the shape [2, 3]}}
  // expected-note @below {{their last size must be static, and at most 2}}
  %r = nd.gather_nd %a, %b : (tensor<2x3xf32>, tensor<4x?xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @coordinates_too_long(%a: tensor<2x3xf32>, %b: tensor<4x3xi32>) {
  // expected-error @below {{has indices of the shape [4, 3] for the shape [2, 3]}}
  // expected-note @below {{their last size must be static, and at most 2}}
  %r = nd.gather_nd %a, %b : (tensor<2x3xf32>, tensor<4x3xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @updates_of_another_count(%a: tensor<4x1xi32>, %b: tensor<3xf32>, %c: tensor<1xi32>) {
  // expected-error @below {{has the shapes [3] and [4], which differ on axis 0}}
  // expected-note @below {{'updates' needs one slice of the result for each row of the indices}}
  %r = nd.scatter_nd %a, %b, %c : (tensor<4x1xi32>, tensor<3xf32>, tensor<1xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @mask_with_too_many_axes(%a: tensor<4xf32>, %b: tensor<4x2xi1>) {
  // expected-error @below {{has a mask of the shape [4, 2] from axis 0 of the shape [4]}}
  // expected-note @below {{the axis is at least 0, and the mask's axes must all be there}}
  %r = nd.boolean_mask %a, %b : (tensor<4xf32>, tensor<4x2xi1>) -> tensor<?xf32>
  return
}

// -----

func.func @mask_from_a_negative_axis(%a: tensor<4xf32>, %b: tensor<4xi1>) {
  // expected-error @below {{has a mask of the shape [4] from axis -1 of the shape [4]}}
  // expected-note @below {{the axis is at least 0, and the mask's axes must all be there}}
  %r = nd.boolean_mask %a, %b {axis = -1} : (tensor<4xf32>, tensor<4xi1>) -> tensor<?xf32>
  return
}

// -----

func.func @mask_of_another_size(%a: tensor<4xf32>, %b: tensor<3xi1>) {
  // expected-error @below {{has a mask of the shape [3] for the shape [4], which differs on axis 0}}
  // expected-note @below {{the mask has x's sizes, from 'axis' on}}
  %r = nd.boolean_mask %a, %b : (tensor<4xf32>, tensor<3xi1>) -> tensor<?xf32>
  return
}

// -----

func.func @slice_larger_than_its_source(%a: tensor<2x3xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{cannot take the shape [5, 4] from [2, 3], which is smaller on axis 0}}
  %r = nd.slice %a, %b, %b : (tensor<2x3xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<5x4xf32>
  return
}

// -----

func.func @top_k_with_more_indices_than_values(%a: tensor<4xf32>, %k: tensor<i32>) {
  // expected-error @below {{gives the shape [2], but the result is written as 'tensor<3xi32>'}}
  // expected-note @below {{write the right size, or ? for any}}
  %r:2 = nd.top_k %a, %k : (tensor<4xf32>, tensor<i32>) -> (tensor<2xf32>, tensor<3xi32>)
  return
}
