// A function that the device lacks becomes a formula, which is computed in f32.
// RUN: piton-opt %s --lt-admit-tensors | FileCheck %s --implicit-check-not=math.asin
#each = affine_map<(i) -> (i)>

// CHECK: linalg.generic
// CHECK:   arith.extf %{{.*}} : f16 to f32
// CHECK:   math.sqrt
// CHECK:   %[[ANGLE:.*]] = math.atan
// CHECK:   %[[Y:.*]] = arith.truncf %[[ANGLE]] : f32 to f16
// CHECK:   linalg.yield %[[Y]]
func.func @f(%x: tensor<8xf16>) -> tensor<8xf16> {
  %empty = tensor.empty() : tensor<8xf16>
  %y = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%x : tensor<8xf16>) outs(%empty : tensor<8xf16>) {
  ^bb0(%a: f16, %unused: f16):
    %angle = math.asin %a : f16
    linalg.yield %angle : f16
  } -> tensor<8xf16>
  return %y : tensor<8xf16>
}
