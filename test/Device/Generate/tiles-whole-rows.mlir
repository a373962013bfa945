// Rows that two sweeps read are kept whole if they fit, and are cut if not.
// RUN: piton-opt %s --lt-choose-tiles | FileCheck %s
// RUN: piton-opt %s --lt-choose-tiles=local-bytes=8192 | FileCheck %s --check-prefix=CUT
!matrix = tensor<64x4096xf32>
!column = tensor<64xf32>
#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (i)>

// CHECK: local_tiles = [{columns = 4096 : i64, rows = 2 : i64, whole_rows}]
// CUT: local_tiles = [{columns = {{[0-9][0-9][0-9]}} : i64, rows = 1 : i64}]
piton.kernel private @kernel(%x: !matrix, %out: !matrix) -> !matrix {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !column
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !column) -> !column
  %sums = linalg.generic {indexing_maps = [#each, #column], iterator_types = ["parallel", "reduction"]}
      ins(%x : !matrix) outs(%zeros : !column) {
  ^bb0(%a: f32, %total: f32):
    %sum = arith.addf %total, %a : f32
    linalg.yield %sum : f32
  } -> !column
  %y = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%x, %sums : !matrix, !column) outs(%out : !matrix) {
  ^bb0(%a: f32, %sum: f32, %unused: f32):
    %share = arith.divf %a, %sum : f32
    linalg.yield %share : f32
  } -> !matrix
  piton.kernel_yield %y : !matrix
}

func.func @f(%x: !matrix) -> !matrix {
  %empty = tensor.empty() : !matrix
  %y = piton.dispatch @kernel ins(%x : !matrix) outs(%empty : !matrix) -> !matrix
  return %y : !matrix
}
