// One running total would stop at 2^24, along either axis.
//
// RUN: %both_levels %s --entry=all --input=33554432xf32=1 --expect=f32=33554432
// RUN: %both_levels %s --entry=columns --input=2xf32=1 --expect=2xf32=33554432

func.func @all(%x: tensor<?xf32>) -> tensor<f32> {
  %sum = nd.reduce_sum %x : (tensor<?xf32>) -> tensor<f32>
  return %sum : tensor<f32>
}

func.func @columns(%row: tensor<2xf32>) -> tensor<2xf32> {
  %shape = arith.constant dense<[33554432, 2]> : tensor<2xi64>
  %x = nd.broadcast_to %row, %shape : (tensor<2xf32>, tensor<2xi64>) -> tensor<?x2xf32>
  %sums = nd.reduce_sum %x {axis = array<i64: 0>} : (tensor<?x2xf32>) -> tensor<2xf32>
  return %sums : tensor<2xf32>
}
