// The first region that applies is chosen, and no other runs.
//
// RUN: %both_levels %s --entry=cond --input=i1=1 --input=2xi32=0,6 --expect=2xi32=0,-6
// RUN: %both_levels %s --entry=cond --input=i1=0 --input=2xi32=4,6 --expect=2xi32=1,1
// RUN: %both_levels %s --entry=case --input=i1=1 --input=i1=1 --expect=string=first
// RUN: %both_levels %s --entry=case --input=i1=0 --input=i1=1 --expect=string=second
// RUN: %both_levels %s --entry=case --input=i1=0 --input=i1=0 --expect=string=default
// RUN: %both_levels %s --entry=switch --input=6xi64=0,1,2,3,-1,4294967296 --expect=6xi64=10,20,30,30,30,30

!v = tensor<?xi32>
!b = tensor<i1>
!s = tensor<!nd.string>
!i = tensor<i64>

func.func @cond(%p: !b, %x: !v) -> !v {
  %y = nd.cond %p ({
    %negated = nd.negative %x : (!v) -> !v
    nd.yield %negated : !v
  }, {
    %ones = nd.floordiv %x, %x : (!v, !v) -> !v
    nd.yield %ones : !v
  }) : (!b) -> !v
  return %y : !v
}

func.func @case(%p: !b, %q: !b) -> !s {
  %y = nd.case %p, %q ({
    %first = arith.constant dense<"first"> : !s
    nd.yield %first : !s
  }, {
    %not_p = nd.logical_not %p : (!b) -> !b
    nd.assert %not_p : (!b) -> ()
    %second = arith.constant dense<"second"> : !s
    nd.yield %second : !s
  }, {
    nd.assert_equal %p, %q : (!b, !b) -> ()
    %default = arith.constant dense<"default"> : !s
    nd.yield %default : !s
  }) : (!b, !b) -> !s
  return %y : !s
}

func.func @switch(%indices: tensor<?xi64>) -> tensor<?xi64> {
  %ten = arith.constant dense<10> : !i
  %twenty = arith.constant dense<20> : !i
  %thirty = arith.constant dense<30> : !i
  %all = nd.map_fn %indices ({
  ^bb0(%index: !i):
    %y = nd.switch_case %index ({
      nd.yield %ten : !i
    }, {
      %quotient = nd.floordiv %twenty, %index : (!i, !i) -> !i
      nd.yield %quotient : !i
    }, {
      nd.yield %thirty : !i
    }) : (!i) -> !i
    nd.yield %y : !i
  }) : (tensor<?xi64>) -> tensor<?xi64>
  return %all : tensor<?xi64>
}
