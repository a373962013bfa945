// Gives each node of a graph the weighted mean of its neighbours' features.
//
// RUN: %python -m example_answers sparse_graph %t
// RUN: piton-run %s --input=%t/edges.npy --input=%t/weights.npy --input=%t/features.npy \
// RUN:   --expect=%t/means.npy --atol=1e-6

!edges = tensor<?x2xi64>
!graph = !nd.sparse<?x?xf32>
!features = tensor<?x?xf32>
!column = tensor<?x1xf32>

func.func @main(%edges: !edges, %weights: tensor<?xf32>, %features: !features) -> !features {
  // The graph has a row and a column for each row of the features.
  %sizes = nd.shape %features : (!features) -> tensor<2xi64>
  %nodes = nd.strided_slice %sizes {index = "0"} : (tensor<2xi64>) -> tensor<i64>
  %square = nd.stack %nodes, %nodes : (tensor<i64>, tensor<i64>) -> tensor<2xi64>
  // The edges may come in any order.
  %graph = nd.sparse_from_parts %edges, %weights, %square
      : (!edges, tensor<?xf32>, tensor<2xi64>) -> !graph

  %sums = nd.sparse_dense_matmul %graph, %features : (!graph, !features) -> !features
  %totals = nd.sparse_reduce_sum %graph {axis = array<i64: 1>, keepdims = true}
      : (!graph) -> !column
  %means = nd.divide %sums, %totals : (!features, !column) -> !features
  return %means : !features
}
