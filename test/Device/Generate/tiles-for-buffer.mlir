// A smaller buffer gets fewer rows.
// RUN: piton-opt %s --lt-choose-tiles | FileCheck %s
// RUN: piton-opt %s --lt-choose-tiles=local-bytes=20000 | FileCheck %s --check-prefix=SMALL
!matrix = tensor<4096x512xf32>
!row = tensor<512xf32>
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// A row takes 2 KiB in each of four queue buffers, and the bias takes 2 KiB more.
// CHECK: local_tiles = [{columns = 512 : i64, rows = 23 : i64}]
// SMALL: local_tiles = [{columns = 512 : i64, rows = 2 : i64}]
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
