// The quotient wraps, where the divide instruction would raise a signal.
//
// RUN: %both_levels %s --input=i32=-2147483648 --input=i32=-1 --input=19xi32=-1 --expect=i32=-2147483648 --expect=19xi32=-2147483648

func.func @main(%x: tensor<i32>, %y: tensor<i32>, %ys: tensor<?xi32>) -> (tensor<i32>, tensor<?xi32>) {
  %static = nd.floordiv %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %dynamic = nd.floordiv %x, %ys : (tensor<i32>, tensor<?xi32>) -> tensor<?xi32>
  return %static, %dynamic : tensor<i32>, tensor<?xi32>
}
