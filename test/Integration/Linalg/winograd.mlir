// Winograd's three transforms around a product give what the plain convolution gives.
//
// RUN: %both_levels %s --entry=winograd --reference=direct --atol=1e-4 \
// RUN:   --input=1x6x6x3xf32=random --input=2x3x3x3xf32=random
//
// With ones, each element is the count of its 3 * 3 * 3 terms.
// RUN: %both_levels %s --entry=winograd --atol=1e-4 \
// RUN:   --input=1x6x6x3xf32=1 --input=2x3x3x3xf32=1 --expect=1x4x4x2xf32=27

!image = tensor<1x6x6x3xf32>
!filter = tensor<2x3x3x3xf32>
!out = tensor<1x4x4x2xf32>

func.func @direct(%x: !image, %w: !filter) -> !out {
  %zeros = arith.constant dense<0.0> : !out
  %y = linalg.conv_2d_nhwc_fhwc ins(%x, %w : !image, !filter) outs(%zeros : !out) -> !out
  return %y : !out
}

!weights = tensor<4x4x3x2xf32>
!tiles = tensor<4x4x2x2x1x3xf32>
!sums = tensor<4x4x2x2x1x2xf32>

func.func @winograd(%x: !image, %w: !filter) -> !out {
  %no_weights = tensor.empty() : !weights
  %weights = linalg.winograd_filter_transform fmr(F_2_3)
      ins(%w : !filter) outs(%no_weights : !weights) -> !weights
  %no_tiles = tensor.empty() : !tiles
  %tiles = linalg.winograd_input_transform fmr(F_2_3)
      ins(%x : !image) outs(%no_tiles : !tiles) -> !tiles
  %no_sums = arith.constant dense<0.0> : !sums
  %sums = linalg.contract indexing_maps = [
      affine_map<(a, b, h, w, n, f, c) -> (a, b, h, w, n, c)>,
      affine_map<(a, b, h, w, n, f, c) -> (a, b, c, f)>,
      affine_map<(a, b, h, w, n, f, c) -> (a, b, h, w, n, f)>]
      ins(%tiles, %weights : !tiles, !weights) outs(%no_sums : !sums) -> !sums
  %zeros = arith.constant dense<0.0> : !out
  %y = linalg.winograd_output_transform fmr(F_2_3) ins(%sums : !sums) outs(%zeros : !out) -> !out
  return %y : !out
}
