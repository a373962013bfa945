// A kernel that is no product, but has been given the strategy of one, is left for a later pass to refuse.
//
// RUN: piton-opt %s --piton-join-kernels | FileCheck %s
// CHECK: piton.dispatch @kernel_0

#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1) -> (d0)>
module attributes {piton.guarded} {
  piton.kernel private @kernel_0(%arg0: tensor<256x512xf32>, %arg1: tensor<256xf32>) -> tensor<256xf32> attributes {schedule = #piton.schedule<matmul, tile = [8, 16, 64], registers = [4, 16]>} {
    %cst = arith.constant 0.000000e+00 : f32
    %0 = linalg.fill ins(%cst : f32) outs(%arg1 : tensor<256xf32>) -> tensor<256xf32>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "reduction"]} ins(%arg0 : tensor<256x512xf32>) outs(%0 : tensor<256xf32>) {
    ^bb0(%in: f32, %out: f32):
      %2 = arith.addf %out, %in : f32
      linalg.yield %2 : f32
    } -> tensor<256xf32>
    piton.kernel_yield %1 : tensor<256xf32>
  }
  func.func @sums(%arg0: tensor<256x512xf32>) -> tensor<256xf32> {
    %0 = tensor.empty() : tensor<256xf32>
    %1 = piton.dispatch @kernel_0 ins(%arg0 : tensor<256x512xf32>) outs(%0 : tensor<256xf32>) -> tensor<256xf32>
    return %1 : tensor<256xf32>
  }
}
