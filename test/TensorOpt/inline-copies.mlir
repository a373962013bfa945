// RUN: piton-opt %s --piton-set-target=cpu=haswell --convert-nd-to-linalg --piton-prepare-linalg \
// RUN:   --piton-inline-copies --piton-form-kernels | FileCheck %s

// CHECK: piton.kernel
// CHECK-COUNT-2: scf.if
// CHECK: math.exp
// CHECK-LABEL: func.func @concat
// CHECK: piton.dispatch
// CHECK-NOT: piton.dispatch
func.func @concat(%a: tensor<4x10xf32>, %b: tensor<4x20xf32>) -> tensor<4x30xf32> {
  %both = nd.concat %a, %b {axis = 1} : (tensor<4x10xf32>, tensor<4x20xf32>)
  %y = nd.exp %both : (tensor<4x30xf32>)
  return %y : tensor<4x30xf32>
}

// CHECK-LABEL: func.func @pad
// CHECK: piton.dispatch {{.*}} -> tensor<6xf32>
// CHECK-NOT: piton.dispatch
func.func @pad(%x: tensor<4x10xf32>) -> tensor<6xf32> {
  %one = arith.constant 1.0 : f32
  %wide = tensor.pad %x low[1, 2] high[1, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : f32
  } : tensor<4x10xf32> to tensor<6x14xf32>
  %y = nd.reduce_sum %wide {axis = array<i64: 1>} : (tensor<6x14xf32>)
  return %y : tensor<6xf32>
}

// CHECK-NOT: scf.if
// CHECK-LABEL: func.func @needed_whole
// CHECK-COUNT-3: piton.dispatch
func.func @needed_whole(%a: tensor<4x10xf32>, %b: tensor<4x20xf32>) -> (tensor<4x30xf32>, tensor<4x30xf32>) {
  %both = nd.concat %a, %b {axis = 1} : (tensor<4x10xf32>, tensor<4x20xf32>)
  %y = nd.exp %both : (tensor<4x30xf32>)
  return %both, %y : tensor<4x30xf32>, tensor<4x30xf32>
}
