// Rows that would fit one tile are still cut so that every block has some.
// RUN: piton-opt %s --lt-choose-tiles | FileCheck %s
// RUN: piton-opt %s --lt-choose-tiles=blocks=2 | FileCheck %s --check-prefix=TWO
!matrix = tensor<64x128xf32>
!row = tensor<128xf32>
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// CHECK: local_tiles = [{columns = 128 : i64, rows = 8 : i64}]
// TWO: local_tiles = [{columns = 128 : i64, rows = 32 : i64}]
piton.kernel private @kernel(%x: !matrix, %bias: !row, %out: !matrix) -> !matrix {
  %y = linalg.generic {indexing_maps = [#each, #row, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x, %bias : !matrix, !row) outs(%out : !matrix) {
  ^bb0(%a: f32, %b: f32, %unused: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  } -> !matrix
  piton.kernel_yield %y : !matrix
}

func.func @f(%x: !matrix, %bias: !row) -> !matrix {
  %empty = tensor.empty() : !matrix
  %y = piton.dispatch @kernel ins(%x, %bias : !matrix, !row) outs(%empty : !matrix) -> !matrix
  return %y : !matrix
}
