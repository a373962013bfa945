// Without `-> types`, an op's result types are inferred.
//
// RUN: piton-opt %s --split-input-file --verify-diagnostics | FileCheck %s

!open = tensor<?x3xf32>
!w = tensor<3x5xf32>

// CHECK-LABEL: func @inferred(
func.func @inferred(%x: !open, %w: !w, %row: tensor<5xf32>, %p: tensor<i1>, %sizes: tensor<2xi32>) {
  // CHECK: nd.exp {{.*}} -> tensor<?x3xf32>
  %power = nd.exp %x : (!open)
  // CHECK: nd.less {{.*}} -> tensor<3x5xi1>
  %is_less = nd.less %row, %w : (tensor<5xf32>, !w)
  // CHECK: nd.matmul {{.*}} -> tensor<?x5xf32>
  %product = nd.matmul %power, %w : (!open, !w)
  // CHECK: nd.reduce_sum {{.*}} -> tensor<3x1xf32>
  %sums = nd.reduce_sum %w {axis = array<i64: 1>, keepdims = true} : (!w)
  // CHECK: nd.reshape {{.*}} -> tensor<?x?xf32>
  %any = nd.reshape %w, %sizes : (!w, tensor<2xi32>)
  // CHECK: }) : (tensor<i1>) -> (tensor<3x5xf32>, tensor<5xf32>)
  %both:2 = nd.cond %p ({ nd.yield %w, %row : !w, tensor<5xf32> },
                        { nd.yield %w, %row : !w, tensor<5xf32> }) : (tensor<i1>)
  return
}

// -----

func.func @only_the_result_names_the_element(%x: tensor<4xf32>) {
  // expected-error @below {{cannot infer its result types}}
  // expected-note @below {{write their types after '->'}}
  %y = nd.cast %x : (tensor<4xf32>)
  return
}

// -----

func.func @operands_do_not_fit(%x: tensor<4xf32>, %z: tensor<5xf32>) {
  // expected-error @below {{broadcast}}
  // expected-note @below {{two sizes must be equal, or one of them 1}}
  %y = nd.add %x, %z : (tensor<4xf32>, tensor<5xf32>)
  return
}
