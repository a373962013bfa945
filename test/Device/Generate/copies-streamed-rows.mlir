// A row that is longer than its tile is copied in once for each sweep.
// RUN: piton-opt %s --lt-place-copies | FileCheck %s
!matrix = tensor<8x4096xf32>
!column = tensor<8xf32>
#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (i)>

// CHECK: scf.for %{{.*}} to %c4096 step %c512
// CHECK:   lt.slice %arg0
// CHECK:   piton.local_fold <add> %[[PART:.*]] from
// CHECK:   piton.local_map %[[SUM:.*]] from(%[[SUM]], %[[PART]])
// CHECK: scf.for %{{.*}} to %c4096 step %c512
// CHECK:   lt.slice %arg0
// CHECK:   piton.local_map %{{.*}} from(%{{.*}}, %[[SUM]]) ["each", "column"]
// CHECK:   lt.slice %arg1
piton.kernel private @kernel(%x: !matrix, %out: !matrix) -> !matrix
    attributes {local_tiles = [{rows = 1, columns = 512}]} {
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
