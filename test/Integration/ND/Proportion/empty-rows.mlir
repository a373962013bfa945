// Rows with nothing in them are not visited, however many there are.
// RUN: piton-run %s --input=2xi64=1099511627776,0 | FileCheck %s

// CHECK: output 0: 1099511627776x0xf32
!m = tensor<?x?xf32>
func.func @main(%sizes: tensor<2xi64>) -> !m {
  %x = nd.ones %sizes : (tensor<2xi64>) -> !m
  %y = nd.softmax %x : (!m) -> !m
  return %y : !m
}
