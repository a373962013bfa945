// Rows of a `?` length get three tiles: many short rows, one whole row, and a piece of a row.
// RUN: piton-opt %s --lt-choose-tiles | FileCheck %s
#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (i)>

// CHECK: local_tiles = [{columns = 128 : i64, rows = {{[0-9][0-9]+}} : i64, whole_rows},
// CHECK-SAME: {columns = {{[0-9]+}} : i64, rows = 1 : i64, whole_rows},
// CHECK-SAME: {columns = {{[0-9]+}} : i64, rows = 1 : i64}]
piton.kernel private @kernel(%x: tensor<1024x?xf32>, %length: i64, %out: tensor<1024xf32>) -> tensor<1024xf32> {
  %rows = piton.reshape %x sizes(%length) : tensor<1024x?xf32> -> tensor<1024x?xf32>
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<1024xf32>) -> tensor<1024xf32>
  %sums = linalg.generic {indexing_maps = [#each, #column], iterator_types = ["parallel", "reduction"]}
      ins(%rows : tensor<1024x?xf32>) outs(%zeros : tensor<1024xf32>) {
  ^bb0(%a: f32, %total: f32):
    %sum = arith.addf %total, %a : f32
    linalg.yield %sum : f32
  } -> tensor<1024xf32>
  piton.kernel_yield %sums : tensor<1024xf32>
}

func.func @f(%x: tensor<1024x?xf32>, %length: i64) -> tensor<1024xf32> {
  %empty = tensor.empty() : tensor<1024xf32>
  %y = piton.dispatch @kernel ins(%x, %length : tensor<1024x?xf32>, i64) outs(%empty : tensor<1024xf32>)
      -> tensor<1024xf32>
  return %y : tensor<1024xf32>
}
