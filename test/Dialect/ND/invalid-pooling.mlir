// Pooling and unpooling.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @bare_plane(%a: tensor<4x4xf32>) {
  // expected-error @below {{has an input of the shape [4, 4]}}
  // expected-note @below {{use NxCxHxW or CxHxW}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 2>}
      : (tensor<4x4xf32>) -> (tensor<2x2xf32>, tensor<2x2xi64>)
  return
}

// -----

func.func @three_window_sizes(%a: tensor<1x4x4xf32>) {
  // expected-error @below {{has 3 numbers in 'kernel_size'}}
  // expected-note @below {{give one for both axes, or two}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 2, 2, 2>}
      : (tensor<1x4x4xf32>) -> (tensor<1x2x2xf32>, tensor<1x2x2xi64>)
  return
}

// -----

func.func @stride_of_zero(%a: tensor<1x4x4xf32>) {
  // expected-error @below {{has 0 in 'stride'}}
  // expected-note @below {{use 1 to 2147483647}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 2>, stride = array<i64: 1, 0>}
      : (tensor<1x4x4xf32>) -> (tensor<1x?x?xf32>, tensor<1x?x?xi64>)
  return
}

// -----

func.func @window_beyond_i32(%a: tensor<1x4x4xf32>) {
  // expected-error @below {{has 9223372036854775807 in 'kernel_size'}}
  // expected-note @below {{use 1 to 2147483647}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 9223372036854775807>}
      : (tensor<1x4x4xf32>) -> (tensor<1x?x?xf32>, tensor<1x?x?xi64>)
  return
}

// -----

func.func @padding_over_half_the_window(%a: tensor<1x4x4xf32>) {
  // expected-error @below {{has a padding of 2 for a window of 3}}
  // expected-note @below {{pad by at most half the window}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 3>, padding = array<i64: 2>}
      : (tensor<1x4x4xf32>) -> (tensor<1x?x?xf32>, tensor<1x?x?xi64>)
  return
}

// -----

func.func @window_wider_than_the_plane(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{has no room for a window of 3 columns in the shape [1, 4, 2]}}
  // expected-note @below {{use a smaller window, or more padding}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 3>}
      : (tensor<1x4x2xf32>) -> (tensor<1x?x?xf32>, tensor<1x?x?xi64>)
  return
}

// -----

func.func @plane_too_large_for_i32(%a: tensor<1x65536x65536xi8>) {
  // expected-error @below {{has planes of 4294967296 elements, too many for i32 indices}}
  // expected-note @below {{use i64}}
  %r:2 = nd.max_pool2d %a {kernel_size = array<i64: 2>}
      : (tensor<1x65536x65536xi8>) -> (tensor<1x?x?xi8>, tensor<1x?x?xi32>)
  return
}

// -----

func.func @negative_padding(%a: tensor<1x2x2xf32>, %b: tensor<1x2x2xi64>) {
  // expected-error @below {{has -1 in 'padding'}}
  // expected-note @below {{use 0 to 2147483647}}
  %r = nd.max_unpool2d %a, %b {kernel_size = array<i64: 2>, padding = array<i64: -1>}
      : (tensor<1x2x2xf32>, tensor<1x2x2xi64>) -> tensor<1x?x?xf32>
  return
}

// -----

func.func @indices_of_another_shape(%a: tensor<1x2x2xf32>, %b: tensor<1x2x3xi64>) {
  // expected-error @below {{has the shapes [1, 2, 2] and [1, 2, 3], which differ on axis 2}}
  // expected-note @below {{give each element one index}}
  %r = nd.max_unpool2d %a, %b {kernel_size = array<i64: 2>}
      : (tensor<1x2x2xf32>, tensor<1x2x3xi64>) -> tensor<1x4x4xf32>
  return
}

// -----

func.func @output_size_of_one_number(
    %a: tensor<1x2x2xf32>, %b: tensor<1x2x2xi64>, %c: tensor<1xi64>) {
  // expected-error @below {{has an output_size of length 1 for the shape [1, 2, 2]}}
  // expected-note @below {{give (H, W), (C, H, W), or for rank 4 (N, C, H, W)}}
  %r = nd.max_unpool2d %a, %b, %c {kernel_size = array<i64: 2>}
      : (tensor<1x2x2xf32>, tensor<1x2x2xi64>, tensor<1xi64>) -> tensor<1x?x?xf32>
  return
}

// -----

func.func @output_size_longer_than_the_rank(
    %a: tensor<1x2x2xf32>, %b: tensor<1x2x2xi64>, %c: tensor<4xi64>) {
  // expected-error @below {{has an output_size of length 4 for the shape [1, 2, 2]}}
  // expected-note @below {{give (H, W), (C, H, W), or for rank 4 (N, C, H, W)}}
  %r = nd.max_unpool2d %a, %b, %c {kernel_size = array<i64: 2>}
      : (tensor<1x2x2xf32>, tensor<1x2x2xi64>, tensor<4xi64>) -> tensor<1x?x?xf32>
  return
}

// -----

func.func @padding_leaves_no_plane(%a: tensor<1x1x1xf32>, %b: tensor<1x1x1xi64>) {
  // expected-error @below {{would give planes of the size [0, 0]}}
  // expected-note @below {{a plane needs a row and a column: use less padding, or a larger window}}
  %r = nd.max_unpool2d %a, %b {kernel_size = array<i64: 2>, padding = array<i64: 1>}
      : (tensor<1x1x1xf32>, tensor<1x1x1xi64>) -> tensor<1x?x?xf32>
  return
}

// -----

func.func @too_many_rows(%a: tensor<1x4294967296x1xf32>, %b: tensor<1x4294967296x1xi64>) {
  // expected-error @below {{would have more than 2^56 rows}}
  %r = nd.max_unpool2d %a, %b {kernel_size = array<i64: 2147483647>}
      : (tensor<1x4294967296x1xf32>, tensor<1x4294967296x1xi64>) -> tensor<1x?x?xf32>
  return
}

// -----

func.func @too_many_elements(%a: tensor<1x1x1xf32>, %b: tensor<1x1x1xi64>) {
  // expected-error @below {{has the shape [1, 2147483647, 2147483647], which is too large}}
  // expected-note @below {{use at most 2^56 elements}}
  %r = nd.max_unpool2d %a, %b {kernel_size = array<i64: 2147483647>}
      : (tensor<1x1x1xf32>, tensor<1x1x1xi64>) -> tensor<1x?x?xf32>
  return
}
