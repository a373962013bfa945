// A bias is copied in once, ahead of the loop, and the tiles go through double-buffered queues.
// RUN: piton-opt %s --lt-place-copies | FileCheck %s
!matrix = tensor<64x128xf32>
!row = tensor<128xf32>
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (j)>

// CHECK-DAG: %[[IN:.*]] = lt.queue buffers(2) : !lt.queue<512xf32, vecin>
// CHECK-DAG: %[[OUT:.*]] = lt.queue buffers(2) : !lt.queue<512xf32, vecout>
// CHECK: lt.data_copy %[[BIAS:.*]], %arg1 count(128)
// CHECK: scf.for
// CHECK-NOT: %arg1
// CHECK:   %[[X:.*]] = lt.deque %[[IN]]
// CHECK:   %[[Y:.*]] = lt.alloc_tensor %[[OUT]]
// CHECK:   piton.local_map %[[Y]] from(%[[X]], %[[BIAS]]) ["each", "row"]
// CHECK:   lt.enque %[[OUT]], %[[Y]]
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
