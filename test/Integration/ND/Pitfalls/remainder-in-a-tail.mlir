// The spare lanes of the last vector hold no divisor, and must not trap.
//
// RUN: %both_levels %s --input=6xi32=1111 --input=6xi32=1111 --expect=6xi32=0 --expect=6xi32=0

func.func @main(%x: tensor<6xi32>, %y: tensor<?xi32>) -> (tensor<6xi32>, tensor<?xi32>) {
  %static = nd.floormod %y, %x : (tensor<?xi32>, tensor<6xi32>) -> tensor<6xi32>
  %dynamic = nd.truncatemod %y, %y : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %static, %dynamic : tensor<6xi32>, tensor<?xi32>
}
