// RUN: piton-opt %s --split-input-file --verify-diagnostics

func.func @rank(%x: tensor<4x4x2xf32>, %w: tensor<1x1x2x2xf32>) {
  // expected-error @below {{has an input of the shape [4, 4, 2] and filters of [1, 1, 2, 2]}}
  // expected-note @below {{give both the rank 4}}
  %y = nd.conv2d %x, %w : (tensor<4x4x2xf32>, tensor<1x1x2x2xf32>)
  return
}

// -----

func.func @channels(%x: tensor<1x4x3xf32>, %w: tensor<1x2x2xf32>) {
  // expected-error @below {{has an input of the shape [1, 4, 3] and filters of [1, 2, 2]}}
  // expected-note @below {{or those of a group}}
  %y = nd.conv1d %x, %w : (tensor<1x4x3xf32>, tensor<1x2x2xf32>)
  return
}

// -----

func.func @depthwise(%x: tensor<1x4x4x3xf32>, %w: tensor<1x1x2x2xf32>) {
  // expected-error @below {{has 3 channels for filters of the shape [1, 1, 2, 2]}}
  // expected-note @below {{make axis 2 of the filters that size}}
  %y = nd.depthwise_conv2d %x, %w : (tensor<1x4x4x3xf32>, tensor<1x1x2x2xf32>)
  return
}

// -----

func.func @room(%x: tensor<1x4x2xf32>, %w: tensor<3x2x2xf32>) {
  // expected-error @below {{has no room for a window that spans 5 on axis 1}}
  // expected-note @below {{use a smaller window}}
  %y = nd.conv1d %x, %w {dilations = array<i64: 2>} : (tensor<1x4x2xf32>, tensor<3x2x2xf32>)
  return
}

// -----

func.func @empty_window(%x: tensor<1x4x2xf32>, %w: tensor<0x2x2xf32>) {
  // expected-error @below {{has a window of the size [0]}}
  // expected-note @below {{use sizes of 1 to}}
  %y = nd.conv1d %x, %w : (tensor<1x4x2xf32>, tensor<0x2x2xf32>)
  return
}

// -----

func.func @strides(%x: tensor<1x4x2xf32>) {
  // expected-error @below {{has [0] in 'strides'}}
  // expected-note @below {{give one number of 1 to}}
  %y = nd.avg_pool %x {ksize = array<i64: 2>, strides = array<i64: 0>} : (tensor<1x4x2xf32>)
  return
}

// -----

func.func @pool_rank(%x: tensor<4x2xf32>) {
  // expected-error @below {{has an input of the shape [4, 2]}}
  // expected-note @below {{1 to 3 spatial axes}}
  %y = nd.avg_pool %x {ksize = array<i64: 2>} : (tensor<4x2xf32>)
  return
}

// -----

func.func @paddings(%x: tensor<1x4x2xf32>, %w: tensor<1x2x2xf32>) {
  // expected-error @below {{has the explicit_paddings [1]}}
  // expected-note @below {{give two numbers}}
  %y = nd.conv1d %x, %w {explicit_paddings = array<i64: 1>} : (tensor<1x4x2xf32>, tensor<1x2x2xf32>)
  return
}

// -----

!x = tensor<1x4x4x2xf32>
func.func @output_shape(%x: !x, %w: tensor<1x1x2x2xf32>, %shape: tensor<2xi32>) {
  // expected-error @below {{has an output_shape of length 2}}
  // expected-note @below {{give (N, H, W, C)}}
  %y = nd.conv2d_transpose %x, %w, %shape : (!x, tensor<1x1x2x2xf32>, tensor<2xi32>) -> !x
  return
}
