// RUN: piton-opt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @missing_size(%x: tensor<4x6xf32>) {
  // expected-error @below {{has 0 size(s) for the 1 '?' of its results}}
  %y = piton.reshape %x : tensor<4x6xf32> -> tensor<?xf32>
  return
}

// -----

func.func @reshape_loses_elements(%x: tensor<4x6xf32>) {
  // expected-error @below {{must keep the number of elements}}
  %y = piton.reshape %x : tensor<4x6xf32> -> tensor<23xf32>
  return
}

// -----

func.func @window_lacks_an_axis(%x: tensor<4x6xf32>, %n: i64) {
  // expected-error @below {{needs tensors of one rank, and a start and a step for each axis}}
  %y = piton.add_slice %x to %x[%n] [%n] : tensor<4x6xf32> to tensor<4x6xf32>
  return
}

// -----

func.func @scan_of_no_axis(%x: tensor<4x6xf32>) {
  // expected-error @below {{needs an axis of its input, and a result of the same shape}}
  %y = piton.scan %x axis -1 : tensor<4x6xf32> -> tensor<4x6xf32>
  return
}

// -----

func.func @scan_changes_the_shape(%x: tensor<4x6xf32>) {
  // expected-error @below {{a result of the same shape}}
  %y = piton.scan %x axis 0 : tensor<4x6xf32> -> tensor<6x4xf32>
  return
}

// -----

func.func @scatter_along_a_batch_axis(%x: tensor<4x6xf32>, %ids: tensor<4xi32>) {
  // expected-error @below {{needs an axis of its result, which comes after the batch axes}}
  %y = piton.scatter %x at %ids axis 0 batch_axes 1
      : tensor<4x6xf32>, tensor<4xi32> -> tensor<4x6xf32>
  return
}

// -----

func.func @scatter_into_another_shape(%x: tensor<4x6xf32>, %ids: tensor<4xi32>) {
  // expected-error @below {{needs a base of its result's shape}}
  %y = piton.scatter %x at %ids into %x : tensor<4x6xf32> axis 0 batch_axes 0
      : tensor<4x6xf32>, tensor<4xi32> -> tensor<9x6xf32>
  return
}

// -----

func.func @scatter_lacks_slices(%x: tensor<4x6xf32>, %ids: tensor<5xi32>) {
  // expected-error @below {{needs one slice for each index}}
  %y = piton.scatter %x at %ids axis 0 batch_axes 0
      : tensor<4x6xf32>, tensor<5xi32> -> tensor<4x6xf32>
  return
}

// -----

func.func @pool_of_one_plane(%x: tensor<4x6xf32>) {
  // expected-error @below {{needs an input of rank 3, and two results of one shape of that rank}}
  %y:2 = piton.max_pool %x window [1, 1] stride [1, 1] padding [0, 0]
      : tensor<4x6xf32> -> tensor<4x6xf32>, tensor<4x6xi64>
  return
}

// -----

func.func @pool_stands_still(%x: tensor<1x4x4xf32>) {
  // expected-error @below {{needs a window and a stride of at least 1, and no padding below 0}}
  %y:2 = piton.max_pool %x window [2, 2] stride [2, 0] padding [0, 0]
      : tensor<1x4x4xf32> -> tensor<1x2x2xf32>, tensor<1x2x2xi64>
  return
}

// -----

func.func private @block(memref<4x6xf32>, memref<4x6xf32>)
func.func @blocks_lack_an_input(%x: tensor<4x6xf32>) {
  // expected-error @below {{needs a function with an argument for each input}}
  piton.run_blocks @block[1](%x) outputs [] written [] : (tensor<4x6xf32>) -> ()
  return
}
