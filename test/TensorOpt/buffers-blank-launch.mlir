// Outputs of a launch that start from one empty tensor get a buffer each, and nothing is copied.
// RUN: piton-opt %s --piton-assign-buffers | FileCheck %s

func.func private @fill(%a: memref<8xf32>, %b: memref<8xf32>) {
  return
}

// CHECK-LABEL: @shared_empty
// CHECK-COUNT-2: "new_tensor"
// CHECK-NOT: "new_tensor"
// CHECK-NOT: "own_tensor"
// CHECK: piton.launch
func.func @shared_empty() -> (tensor<8xf32>, tensor<8xf32>) {
  %empty = tensor.empty() : tensor<2x4xf32>
  %flat = piton.reshape %empty : tensor<2x4xf32> -> tensor<8xf32>
  %a, %b = piton.run_blocks @fill[1] (%flat, %flat) outputs [0, 1] written []
      : (tensor<8xf32>, tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>)
  return %a, %b : tensor<8xf32>, tensor<8xf32>
}
