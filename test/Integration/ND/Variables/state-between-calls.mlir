// --bench calls the function again and again, so the third call finds the count at 2.
//
// RUN: %both_levels %s --expect=i64=1
// RUN: not piton-run %s --bench -O0 2>&1 | FileCheck %s
// RUN: not piton-run %s --bench 2>&1 | FileCheck %s

!i = tensor<i64>
nd.variable @calls = dense<0> : tensor<i64> {trainable = false}

func.func @main() -> !i {
  %one = arith.constant dense<1> : !i
  %two = arith.constant dense<2> : !i
  %before = nd.read {variable = @calls} : () -> !i
  // CHECK: :[[@LINE+1]]:{{.*}} 2 < 2
  nd.assert_less %before, %two : (!i, !i) -> ()
  nd.assign_add %one {variable = @calls} : (!i) -> ()
  %after = nd.read {variable = @calls} : () -> !i
  return %after : !i
}
