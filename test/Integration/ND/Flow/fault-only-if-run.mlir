// An op that must fail, by its constants, still fails only when it runs.
//
// RUN: %both_levels %s --input=i32=4 --expect=1xi32=7
// RUN: %each_fails %s -O0 | FileCheck %s
// RUN: %each_fails %s | FileCheck %s

!v = tensor<?xi32>
!one = tensor<1xi32>

// TRY: --input=i32=0
// TRY: --input=i32=1
// TRY: --input=i32=2
// TRY: --input=i32=3
func.func @main(%which: tensor<i32>) -> !v {
  %seven = arith.constant dense<7> : !one
  %zero = arith.constant dense<0> : !one
  %negative = arith.constant dense<-2> : !one
  %y = nd.switch_case %which ({
    // CHECK: :[[@LINE+1]]:{{.*}} divides an integer by zero
    %y = nd.floormod %seven, %zero : (!one, !one) -> !v
    nd.yield %y : !v
  }, {
    // CHECK: :[[@LINE+1]]:{{.*}} has the index 7
    %y = nd.gather %zero, %seven : (!one, !one) -> !v
    nd.yield %y : !v
  }, {
    // CHECK: :[[@LINE+1]]:{{.*}}-2
    %y = nd.zeros %negative : (!one) -> !v
    nd.yield %y : !v
  }, {
    // CHECK: :[[@LINE+1]]:{{.*}} 'nd.assert_equal' op
    nd.assert_equal %seven, %zero : (!one, !one) -> ()
    %y = nd.identity %zero : (!one) -> !v
    nd.yield %y : !v
  }, {
    %y = nd.identity %seven : (!one) -> !v
    nd.yield %y : !v
  }) : (tensor<i32>) -> !v
  return %y : !v
}
