// RUN: %both_levels %s --entry=swap --input=i32=0 --input=2xi32=0,2 --input=2xi32=1,1 --expect=2xi32=0,2 --expect=2xi32=1,1 --expect=2xi32=0,2
// RUN: %both_levels %s --entry=swap --input=i32=10 --input=2xi32=0,2 --input=2xi32=1,1 --expect=2xi32=55,123 --expect=2xi32=89,199 --expect=2xi32=0,2
// RUN: %both_levels %s --entry=grow --input=1xstring=a --expect=4xstring=a,1,2,3
// RUN: %both_levels %s --entry=reverse --input=40xf32=random --reference=same

!i = tensor<i32>
!v = tensor<?xi32>
!words = tensor<?x!nd.string>
!x = tensor<40xf32>

// The Fibonacci and Lucas numbers. The first value is still there afterwards.
func.func @swap(%steps: !i, %first: !v, %second: !v) -> (!v, !v, !v) {
  %zero = arith.constant dense<0> : !i
  %one = arith.constant dense<1> : !i
  %last:3 = nd.while_loop %steps, %first, %second ({
  ^bb0(%left: !i, %a: !v, %b: !v):
    %more = nd.greater %left, %zero : (!i, !i) -> tensor<i1>
    nd.yield %more : tensor<i1>
  }, {
  ^bb0(%left: !i, %a: !v, %b: !v):
    %fewer = nd.subtract %left, %one : (!i, !i) -> !i
    %sum = nd.add %a, %b : (!v, !v) -> !v
    nd.yield %fewer, %b, %sum : !i, !v, !v
  }) : (!i, !v, !v) -> (!i, !v, !v)
  return %last#1, %last#2, %first : !v, !v, !v
}

// A ? changes, and only maximum_iterations ends the loop.
func.func @grow(%start: !words) -> !words {
  %true = arith.constant dense<true> : tensor<i1>
  %all = nd.while_loop %start ({
  ^bb0(%words: !words):
    nd.yield %true : tensor<i1>
  }, {
  ^bb0(%words: !words):
    %size = nd.shape %words : (!words) -> tensor<1xi32>
    %word = nd.as_string %size : (tensor<1xi32>) -> tensor<1x!nd.string>
    %longer = nd.concat %words, %word {axis = 0} : (!words, tensor<1x!nd.string>) -> !words
    nd.yield %longer : !words
  }) {maximum_iterations = 3} : (!words) -> !words
  return %all : !words
}

// An update in place would overwrite elements before it reads them.
func.func @reverse(%start: !x) -> !x {
  %true = arith.constant dense<true> : tensor<i1>
  %last = nd.while_loop %start ({
  ^bb0(%x: !x):
    nd.yield %true : tensor<i1>
  }, {
  ^bb0(%x: !x):
    %reversed = nd.strided_slice %x {index = "::-1"} : (!x) -> !x
    %negated = nd.negative %reversed : (!x) -> !x
    nd.yield %negated : !x
  }) {maximum_iterations = 4} : (!x) -> !x
  return %last : !x
}

func.func @same(%x: !x) -> !x {
  return %x : !x
}
