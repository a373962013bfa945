// A scatter's kind is read back as it is printed.
//
// RUN: piton-opt %s | piton-opt | FileCheck %s

!m = tensor<50x96xf32>

// CHECK: piton.scatter {{.*}}add{{.*}} %arg0 at %arg1
func.func @adds(%x: !m, %places: tensor<50xi32>) -> !m {
  %y = "piton.scatter"(%x, %places) <{axis = 0, batch_axes = 0, kind = #vector.kind<add>,
      operandSegmentSizes = array<i32: 1, 1, 0, 0>}> : (!m, tensor<50xi32>) -> !m
  return %y : !m
}
