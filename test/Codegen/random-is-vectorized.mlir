// The generator's rotations, and the steps from bits to numbers, work on whole vectors.
//
// REQUIRES: x86_64
// RUN: piton-compile %s --cpu=skylake-avx512 | FileCheck %s --implicit-check-not='{{logf|cosf}}'

!shape = tensor<1xi64>
!seed = tensor<2xi64>

// CHECK-LABEL: {{^}}uniform.task:
// CHECK-DAG: vprold {{.*}}%zmm
// CHECK-DAG: vaddps {{.*}}%zmm
func.func @uniform(%shape: !shape, %seed: !seed) -> tensor<?xf32> {
  %r = nd.random_uniform %shape, %seed : (!shape, !seed) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: {{^}}normal.task:
// CHECK-DAG: vprold {{.*}}%zmm
// CHECK-DAG: vsqrtps {{.*}}%zmm
func.func @normal(%shape: !shape, %seed: !seed) -> tensor<?xf32> {
  %r = nd.random_normal %shape, %seed : (!shape, !seed) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CHECK-LABEL: {{^}}integers.task:
// CHECK-DAG: vprold {{.*}}%zmm
// CHECK-DAG: vpmul{{udq|lq}} {{.*}}%zmm
func.func @integers(%shape: !shape, %seed: !seed, %low: tensor<i32>, %high: tensor<i32>)
    -> tensor<?xi32> {
  %r = nd.random_uniform %shape, %seed, %low, %high
    : (!shape, !seed, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}
