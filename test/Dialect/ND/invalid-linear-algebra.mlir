// Matrix products, Einstein sums and eigenvalues.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @transposed_and_adjoint(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-error @below {{has both transpose_b and adjoint_b}}
  // expected-note @below {{keep one of them}}
  %r = nd.matmul %a, %b {transpose_b = true, adjoint_b = true}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @inner_sizes_differ(%a: tensor<2x3xf32>, %b: tensor<4x5xf32>) {
  // expected-error @below {{multiplies the shapes [2, 3] and [4, 5], but axis -1 of the first}}
  // expected-note @below {{make the inner sizes agree, or transpose an operand}}
  %r = nd.matmul %a, %b : (tensor<2x3xf32>, tensor<4x5xf32>) -> tensor<2x5xf32>
  return
}

// -----

func.func @batches_do_not_broadcast(%a: tensor<2x3x3xf32>, %b: tensor<4x3x3xf32>) {
  // expected-error @below {{cannot broadcast the shapes [2, 3, 3] and [4, 3, 3], which differ on axis -3}}
  // expected-note @below {{counted from the end, two sizes must be equal, or one of them 1}}
  %r = nd.matmul %a, %b : (tensor<2x3x3xf32>, tensor<4x3x3xf32>) -> tensor<4x3x3xf32>
  return
}

// -----

func.func @tensordot_without_axes(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{does not pair its axes up}}
  // expected-note @below {{give 'axes', or 'a_axes' and 'b_axes' of one length}}
  %r = nd.tensordot %a, %b : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @tensordot_with_both_forms(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{does not pair its axes up}}
  // expected-note @below {{give 'axes', or 'a_axes' and 'b_axes' of one length}}
  %r = nd.tensordot %a, %b {axes = 1, a_axes = array<i64: 0>, b_axes = array<i64: 0>}
      : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @tensordot_with_lists_of_two_lengths(%a: tensor<3x3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{does not pair its axes up}}
  // expected-note @below {{give 'axes', or 'a_axes' and 'b_axes' of one length}}
  %r = nd.tensordot %a, %b {a_axes = array<i64: 0, 1>, b_axes = array<i64: 0>}
      : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @tensordot_over_too_many_axes(%a: tensor<3x3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has axes = 2}}
  // expected-note @below {{use 0 to 1}}
  %r = nd.tensordot %a, %b {axes = 2} : (tensor<3x3xf32>, tensor<3xf32>) -> tensor<f32>
  return
}

// -----

func.func @tensordot_of_other_sizes(%a: tensor<2x3xf32>, %b: tensor<4xf32>) {
  // expected-error @below {{pairs axis 1 of the shape [2, 3] with axis 0 of [4], but their sizes}}
  %r = nd.tensordot %a, %b {axes = 1} : (tensor<2x3xf32>, tensor<4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @einsum_with_too_few_terms(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has 2 operand(s), but its equation has 1}}
  %r = nd.einsum %a, %b {equation = "i->i"} : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @einsum_with_a_digit(%a: tensor<3xf32>) {
  // expected-error @below {{has the term '1' in its equation}}
  // expected-note @below {{write letters, with at most one '...', as in "...ij,jk->...ik"}}
  %r = nd.einsum %a {equation = "1->1"} : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @einsum_term_of_another_rank(%a: tensor<3xf32>) {
  // expected-error @below {{has the term 'ij' for the shape [3]}}
  // expected-note @below {{give each axis one letter}}
  %r = nd.einsum %a {equation = "ij->i"} : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @einsum_label_of_two_sizes(%a: tensor<3xf32>, %b: tensor<1xf32>) {
  // expected-error @below {{has the sizes 3 and 1 for the label 'i', the second in the shape [1]}}
  // expected-note @below {{only the axes of '...' broadcast}}
  %r = nd.einsum %a, %b {equation = "i,i->"} : (tensor<3xf32>, tensor<1xf32>) -> tensor<f32>
  return
}

// -----

func.func @einsum_ellipses_do_not_broadcast(%a: tensor<3xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{cannot broadcast the shapes [3] and [2], which differ on axis -1}}
  // expected-note @below {{counted from the end, two sizes must be equal, or one of them 1}}
  %r = nd.einsum %a, %b {equation = "...,...->..."}
      : (tensor<3xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @einsum_output_from_nowhere(%a: tensor<3xf32>) {
  // expected-error @below {{has the output 'j' in its equation}}
  // expected-note @below {{use each letter at most once, and only those of the inputs; keep the}}
  %r = nd.einsum %a {equation = "i->j"} : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @einsum_output_with_a_repeat(%a: tensor<3xf32>) {
  // expected-error @below {{has the output 'ii' in its equation}}
  // expected-note @below {{use each letter at most once, and only those of the inputs; keep the}}
  %r = nd.einsum %a {equation = "i->ii"} : (tensor<3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @einsum_output_without_the_ellipsis(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the output 'i' in its equation}}
  // expected-note @below {{use each letter at most once, and only those of the inputs; keep the}}
  %r = nd.einsum %a {equation = "...i->i"} : (tensor<2x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @eigenvalues_of_an_oblong(%a: tensor<2x3xf32>) {
  // expected-error @below {{has the shape [2, 3], whose last two axes differ}}
  // expected-note @below {{use square matrices}}
  %r = nd.eigvals %a : (tensor<2x3xf32>) -> tensor<2xcomplex<f32>>
  return
}
