// RUN: %both_levels %s --input=2x0x4xf32= --input=2x0x4xf32= --expect=2x4xf32=0 --expect=2x4xf32=0

func.func @main(%x: tensor<2x0x4xf32>, %y: tensor<?x?x?xf32>) -> (tensor<2x4xf32>, tensor<?x?xf32>) {
  %static = nd.reduce_sum %x {axis = array<i64: 1>} : (tensor<2x0x4xf32>) -> tensor<2x4xf32>
  %dynamic = nd.reduce_sum %y {axis = array<i64: 1>} : (tensor<?x?x?xf32>) -> tensor<?x?xf32>
  return %static, %dynamic : tensor<2x4xf32>, tensor<?x?xf32>
}
