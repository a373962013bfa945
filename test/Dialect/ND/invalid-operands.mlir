// Operands and results of the wrong number, kind or element type.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @too_few_operands(%a: tensor<4xf32>) {
  // expected-error @below {{has 1 operand(s), but takes (x, y)}}
  %r = nd.add %a : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @too_many_operands(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @below {{has 4 operand(s), but takes ([start], limit, [delta])}}
  %r = nd.range %a, %b, %c, %d
      : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return
}

// -----

func.func @no_operand_for_a_list() {
  // expected-error @below {{has 0 operand(s), but takes (xs...)}}
  %r = nd.add_n : () -> tensor<f32>
  return
}

// -----

func.func @operand_where_none_is_taken(%a: tensor<f32>) {
  // expected-error @below {{has 1 operand(s), but takes ()}}
  %r = nd.timestamp %a : (tensor<f32>) -> tensor<f64>
  return
}

// -----

func.func @plain_scalar(%a: f32) {
  // expected-error @below {{has 'f32' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.exp %a : (f32) -> tensor<f32>
  return
}

// -----

func.func @unranked_tensor(%a: tensor<*xf32>) {
  // expected-error @below {{has 'tensor<*xf32>' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.exp %a : (tensor<*xf32>) -> tensor<f32>
  return
}

// -----

func.func @memref(%a: memref<4xf32>) {
  // expected-error @below {{has 'memref<4xf32>' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.exp %a : (memref<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @unsupported_element(%a: tensor<4xui32>) {
  // expected-error @below {{has 'tensor<4xui32>' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.identity %a : (tensor<4xui32>) -> tensor<4xi32>
  return
}

// -----

func.func @tensor_with_an_encoding(%a: tensor<4xf32, "csr">) {
  // expected-error @below {{has 'tensor<4xf32, "csr">' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.exp %a : (tensor<4xf32, "csr">) -> tensor<4xf32>
  return
}

// -----

func.func @over_32_axes(%a: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) {
  // expected-error @below {{has}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.size %a
      : (tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) -> tensor<i64>
  return
}

// -----

func.func @too_many_elements(%a: tensor<4294967296x4294967296xf32>) {
  // expected-error @below {{has 'tensor<4294967296x4294967296xf32>' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.size %a : (tensor<4294967296x4294967296xf32>) -> tensor<i64>
  return
}

// -----

func.func @ragged_for_dense(%a: !nd.ragged<f32>) {
  // expected-error @below {{has '!nd.ragged<f32>' for 'x'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.exp %a : (!nd.ragged<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @dense_for_ragged(%a: tensor<4xf32>) {
  // expected-error @below {{has 'tensor<4xf32>' for 'x'}}
  // expected-note @below {{use a ragged tensor}}
  %r = nd.ragged_values %a : (tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @ragged_for_sparse(%a: !nd.ragged<f32>) {
  // expected-error @below {{has '!nd.ragged<f32>' for 'x'}}
  // expected-note @below {{use a sparse tensor}}
  %r = nd.sparse_values %a : (!nd.ragged<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @tensor_for_a_tape(%a: tensor<f32>) {
  // expected-error @below {{has 'tensor<f32>' for 'tape'}}
  // expected-note @below {{use a !nd.tape}}
  %r = nd.watched_variables %a : (tensor<f32>) -> tensor<?x!nd.string>
  return
}

// -----

func.func @integers_for_floats(%a: tensor<4xi32>) {
  // expected-error @below {{has 'tensor<4xi32>' for 'x', whose elements must be f16, bf16, f32 or}}
  // expected-note @below {{convert it with nd.cast}}
  %r = nd.sqrt %a : (tensor<4xi32>) -> tensor<4xi32>
  return
}

// -----

func.func @floats_for_indices(%a: tensor<4xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{has 'tensor<2xf32>' for 'indices', whose elements must be i32 or i64}}
  // expected-note @below {{convert it with nd.cast}}
  %r = nd.gather %a, %b : (tensor<4xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @ordering_complex_numbers(%a: tensor<complex<f32>>, %b: tensor<complex<f32>>) {
  // expected-error @below {{has 'tensor<complex<f32>>' for 'x', whose elements must be f16, bf16}}
  // expected-note @below {{convert it with nd.cast}}
  %r = nd.less %a, %b : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<i1>
  return
}

// -----

func.func @adding_strings(%a: tensor<!nd.string>, %b: tensor<!nd.string>) {
  // expected-error @below {{has 'tensor<!nd.string>' for 'x', whose elements must be f16, bf16}}
  %r = nd.add %a, %b : (tensor<!nd.string>, tensor<!nd.string>) -> tensor<!nd.string>
  return
}

// -----

func.func @mixed_elements(%a: tensor<4xf32>, %b: tensor<4xf64>) {
  // expected-error @below {{has operands with elements of 'f32' and of 'f64'}}
  // expected-note @below {{nothing is promoted: convert one with nd.cast}}
  %r = nd.add %a, %b : (tensor<4xf32>, tensor<4xf64>) -> tensor<4xf64>
  return
}

// -----

func.func @mixed_elements_in_a_list(%a: tensor<4xi32>, %b: tensor<4xi32>, %c: tensor<4xi64>) {
  // expected-error @below {{has operands with elements of 'i32' and of 'i64'}}
  // expected-note @below {{nothing is promoted: convert one with nd.cast}}
  %r = nd.concat %a, %b, %c {axis = 0}
      : (tensor<4xi32>, tensor<4xi32>, tensor<4xi64>) -> tensor<12xi32>
  return
}

// -----

func.func @vector_for_a_scalar(%a: tensor<1xi32>, %b: tensor<1xf32>) {
  // expected-error @below {{has 'tensor<1xf32>' for 'value', which must have rank 0}}
  %r = nd.fill %a, %b : (tensor<1xi32>, tensor<1xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @matrix_for_a_vector(%a: tensor<2x2xf32>) {
  // expected-error @below {{has 'tensor<2x2xf32>' for 'x', which must have rank 1}}
  %r:2 = nd.unique %a : (tensor<2x2xf32>) -> (tensor<?xf32>, tensor<4xi32>)
  return
}

// -----

func.func @vector_for_a_matrix(%a: tensor<4xf32>) {
  // expected-error @below {{has 'tensor<4xf32>' for 'x', which must have rank 2}}
  %r = nd.ragged_from_tensor %a : (tensor<4xf32>) -> !nd.ragged<f32>
  return
}

// -----

func.func @scalar_without_an_axis(%a: tensor<f32>) {
  // expected-error @below {{has 'tensor<f32>' for 'x', which must have rank 1 or more}}
  %r = nd.sort %a : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @vector_without_two_axes(%a: tensor<4xf32>, %b: tensor<4x4xf32>) {
  // expected-error @below {{has 'tensor<4xf32>' for 'a', which must have rank 2 or more}}
  %r = nd.matmul %a, %b : (tensor<4xf32>, tensor<4x4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @shape_of_unknown_length(%a: tensor<?xi32>) {
  // expected-error @below {{has 'tensor<?xi32>' for 'sizes', which must have rank 1, and a static}}
  %r = nd.zeros %a : (tensor<?xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @shape_of_over_32_sizes(%a: tensor<33xi32>) {
  // expected-error @below {{has 'tensor<33xi32>' for 'sizes', which must have rank 1, and a}}
  %r = nd.zeros %a : (tensor<33xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @result_that_is_no_tensor(%a: tensor<f32>) {
  // expected-error @below {{has the result type 'f32'}}
  // expected-note @below {{use a ranked tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.exp %a : (tensor<f32>) -> f32
  return
}

// -----

func.func @too_many_results(%a: tensor<f32>) {
  // expected-error @below {{has 1 result(s), but 2 are written}}
  %r:2 = nd.exp %a : (tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return
}

// -----

func.func @too_few_results(%a: tensor<4xf32>) {
  // expected-error @below {{needs 2 result(s)}}
  %r = nd.unique %a : (tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @no_result(%a: tensor<f32>) {
  // expected-error @below {{has 1 result(s), but 0 are written}}
  nd.exp %a : (tensor<f32>) -> ()
  return
}

// -----

func.func @result_of_an_effect(%a: tensor<f32>) {
  // expected-error @below {{has 0 result(s), but 1 are written}}
  %r = nd.print %a : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @result_of_another_element(%a: tensor<4xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{gives 'tensor<4xi1>', but the result is written as 'tensor<4xf32>'}}
  // expected-note @below {{write 'tensor<4xi1>'}}
  %r = nd.less %a, %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @result_of_another_rank(%a: tensor<4xf32>) {
  // expected-error @below {{gives 'tensor<4xf32>', but the result is written as 'tensor<4x1xf32>'}}
  // expected-note @below {{write 'tensor<4xf32>'}}
  %r = nd.exp %a : (tensor<4xf32>) -> tensor<4x1xf32>
  return
}

// -----

func.func @result_of_another_size(%a: tensor<?x4xf32>) {
  // expected-error @below {{gives the shape [?, 4], but the result is written as}}
  // expected-note @below {{write the right size, or ? for any}}
  %r = nd.exp %a : (tensor<?x4xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @cast_to_strings(%a: tensor<4xf32>) {
  // expected-error @below {{has the result type 'tensor<4x!nd.string>'}}
  // expected-note @below {{use a tensor of f16, bf16, f32, f64, i8, i16, i32, i64, ui8}}
  %r = nd.cast %a : (tensor<4xf32>) -> tensor<4x!nd.string>
  return
}

// -----

func.func @indices_as_floats(%a: tensor<4xf32>) {
  // expected-error @below {{has the result type 'tensor<f32>'}}
  // expected-note @below {{use a tensor of i32 or i64}}
  %r = nd.argmax %a : (tensor<4xf32>) -> tensor<f32>
  return
}

// -----

func.func @where_used_as_select(%a: tensor<2xi1>, %b: tensor<2xf32>) {
  // expected-error @below {{has 3 operand(s), but takes (x)}}
  // expected-note @below {{to choose between two tensors, use nd.select}}
  %r = nd.where %a, %b, %b : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @operands_in_brackets(%a: tensor<f32>) {
  // expected-error @below {{operands stand without brackets, as in 'nd.add %x, %y'}}
  %r = nd.exp(%a) : (tensor<f32>) -> tensor<f32>
  return
}
