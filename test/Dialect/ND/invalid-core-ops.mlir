// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @matmul_of_one_operand(%x: tensor<4x6xf32>) {
  // expected-error @below {{expected 2 or more operands, but found 1}}
  %y = "nd.core.matmul"(%x) : (tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

// -----

func.func @matmul_depths_differ(%x: tensor<4x6xf32>) {
  // expected-error @below {{as many columns on the left as rows on the right}}
  %y = nd.core.matmul %x, %x : tensor<4x6xf32>, tensor<4x6xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @matmul_batches_differ(%x: tensor<2x4x4xf32>, %w: tensor<3x4x4xf32>) {
  // expected-error @below {{needs matrices with equal batch sizes}}
  %y = nd.core.matmul %x, %w : tensor<2x4x4xf32>, tensor<3x4x4xf32> -> tensor<2x4x4xf32>
  return
}

// -----

func.func @matmul_of_another_shape(%x: tensor<4x6xf32>, %w: tensor<6x5xf32>) {
  // expected-error @below {{must give a result like 'tensor<4x5xf32>'}}
  %y = nd.core.matmul %x, %w : tensor<4x6xf32>, tensor<6x5xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @broadcast_drops_an_axis(%x: tensor<4x6xf32>) {
  // expected-error @below {{cannot drop axes}}
  %y = nd.core.broadcast %x stretched [] : tensor<4x6xf32> -> tensor<6xf32>
  return
}

// -----

func.func @broadcast_of_an_unlisted_axis(%x: tensor<1xf32>) {
  // expected-error @below {{cannot stretch the input's axis 0}}
  %y = nd.core.broadcast %x stretched [] : tensor<1xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @transpose_repeats_an_axis(%x: tensor<4x6xf32>) {
  // expected-error @below {{must name each axis once}}
  %y = nd.core.transpose %x order [1, 1] : tensor<4x6xf32> -> tensor<6x6xf32>
  return
}

// -----

func.func @transpose_keeps_the_shape(%x: tensor<4x6xf32>) {
  // expected-error @below {{must give a result like 'tensor<6x4xf32>'}}
  %y = nd.core.transpose %x order [1, 0] : tensor<4x6xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @slice_lacks_a_step(%x: tensor<4x6xf32>, %n: i64) {
  // expected-error @below {{must keep the rank, and have a start and a step for each axis}}
  %y = nd.core.slice %x[%n, %n] [%n] : tensor<4x6xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @iota_of_no_axis() {
  // expected-error @below {{must name distinct axes of 'tensor<4xi32>'}}
  %y = nd.core.iota axis 1 : tensor<4xi32>
  return
}

// -----

func.func @iota_lacks_its_size() {
  // expected-error @below {{has 0 size(s) for the 1 '?' of its results}}
  %y = nd.core.iota axis 0 : tensor<?xi32>
  return
}

// -----

func.func @update_adds_to_nothing(%x: tensor<4xf32>, %n: i64) {
  // expected-error @below {{needs a base to add to}}
  %y = nd.core.update adds %x at [%n] [%n] : tensor<4xf32> -> tensor<8xf32>
  return
}

// -----

func.func @gather_along_no_axis(%x: tensor<4x6xf32>, %ids: tensor<4xi32>) {
  // expected-error @below {{needs an axis of its input, which comes after the batch axes}}
  %y = nd.core.gather %x at %ids axis 2 batch_axes 0
      : tensor<4x6xf32>, tensor<4xi32> -> tensor<4x6xf32>
  return
}

// -----

func.func @gather_of_another_shape(%x: tensor<4x6xf32>, %ids: tensor<4xi32>) {
  // expected-error @below {{must give a result like 'tensor<4x4xf32>'}}
  %y = nd.core.gather %x at %ids axis 1 batch_axes 0
      : tensor<4x6xf32>, tensor<4xi32> -> tensor<4x6xf32>
  return
}

// -----

func.func @reduce_repeats_an_axis(%x: tensor<4x6xf32>) {
  // expected-error @below {{must name distinct axes of 'tensor<4x6xf32>'}}
  %y = nd.core.reduce <add> %x axes [0, 0] : tensor<4x6xf32> -> tensor<6xf32>
  return
}

// -----

func.func @reduce_keeps_the_wrong_axis(%x: tensor<4x6xf32>) {
  // expected-error @below {{must give a result like 'tensor<6xf32>'}}
  %y = nd.core.reduce <add> %x axes [0] : tensor<4x6xf32> -> tensor<4xf32>
  return
}
