// Rows of 50 floats are padded to whole data blocks on the way in, and cut on the way out.
// RUN: piton-opt %s --lt-place-copies | FileCheck %s
!matrix = tensor<64x50xf32>
!row = tensor<50xf32>
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// CHECK: scf.for
// CHECK:   lt.data_copy_pad {{.*}} blocks(4, 200, 0, 0) : !lt.tensor
// CHECK:   piton.local_map {{.*}} shape(%c4, %c50) pitch(%c56)
// CHECK:   lt.data_copy_pad {{.*}} blocks(4, 200, 0, 0) : memref
piton.kernel private @kernel(%x: !matrix, %bias: !row, %out: !matrix) -> !matrix
    attributes {local_tiles = [{rows = 4, columns = 50}]} {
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
