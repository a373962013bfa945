// A dispatch becomes a launch of a function of memrefs, whose output needs no first contents.
// RUN: piton-opt %s --lt-place-copies=blocks=3 | FileCheck %s
!matrix = tensor<64x128xf32>
!row = tensor<128xf32>
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// CHECK-NOT: piton.kernel
// CHECK: func.func private @f_kernel(%arg0: memref<8192xf32>, %arg1: memref<128xf32>, %arg2: memref<8192xf32> {piton.out})
// CHECK: func.func @f(%arg0: tensor<64x128xf32>, %arg1: tensor<128xf32>) -> tensor<64x128xf32>
// CHECK-NEXT: %[[Y:.*]] = nd.launch %arg0, %arg1 {blank = true, blocks = 3 : i64, kernel = @f_kernel}
// CHECK-NEXT: return %[[Y]]
piton.kernel private @kernel(%x: !matrix, %bias: !row, %out: !matrix) -> !matrix
    attributes {local_tiles = [{rows = 4, columns = 128}]} {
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
