// RUN: %each_fails %s -O0 | FileCheck %s
// RUN: %each_fails %s | FileCheck %s

!b = tensor<i1>
!i = tensor<i32>
!v = tensor<?xi32>

// TRY: --entry=case --input=i1=0
// TRY: --entry=case --input=i1=1
func.func @case(%p: !b) {
  // CHECK: :[[@LINE+2]]:{{.*}} has no predicate that holds
  // CHECK: :[[@LINE+1]]:{{.*}} is exclusive, but 2 of its predicates hold
  %y = nd.case %p, %p ({ nd.yield %p : !b }, { nd.yield %p : !b }) {exclusive = true} : (!b, !b) -> !b
  nd.group %y : (!b) -> ()
  return
}

// TRY: --entry=fold --input=0xi32= --input=0xi32=
// TRY: --entry=fold --input=2xi32=1 --input=3xi32=1
func.func @fold(%x: !v, %y: !v) -> !i {
  // CHECK: :[[@LINE+2]]:{{.*}} has no slice to start from
  // CHECK: :[[@LINE+1]]:{{.*}} differ on axis 0
  %last:2 = nd.foldr %x, %y ({
  ^bb0(%a: !i, %b: !i, %c: !i, %d: !i):
    nd.yield %c, %d : !i, !i
  }) {num_elems = 2} : (!v, !v) -> (!i, !i)
  return %last#0 : !i
}

// TRY: --entry=map --input=3xi32=2,2,1
// TRY: --entry=map --input=3xi32=2,2,-1
func.func @map(%x: !v) -> tensor<?x?xi32> {
  // CHECK: :[[@LINE+1]]:{{.*}} 'nd.map_fn' op
  %all = nd.map_fn %x ({
  ^bb0(%n: !i):
    // CHECK: :[[@LINE+1]]:{{.*}} never reaches its limit
    %row = nd.range %n : (!i) -> !v
    nd.yield %row : !v
  }) : (!v) -> tensor<?x?xi32>
  return %all : tensor<?x?xi32>
}

// TRY: --entry=fewer_values --input=3xi32=1
func.func @fewer_values(%x: !v) -> !v {
  %sparse = nd.sparse_from_dense %x : (!v) -> !nd.sparse<?xi32>
  // CHECK: :[[@LINE+1]]:{{.*}} 'nd.sparse_map' op
  %mapped = nd.sparse_map %sparse ({
  ^bb0(%values: !v):
    %rest = nd.strided_slice %values {index = "1:"} : (!v) -> !v
    nd.yield %rest : !v
  }) : (!nd.sparse<?xi32>) -> !nd.sparse<?xi32>
  %y = nd.sparse_to_dense %mapped : (!nd.sparse<?xi32>) -> !v
  return %y : !v
}

// TRY: --entry=group --input=2xi32=1,0
func.func @group(%x: !v) {
  // CHECK: :[[@LINE+1]]:{{.*}} divides an integer by zero
  %unused = nd.floordiv %x, %x : (!v, !v) -> !v
  nd.group %unused : (!v) -> ()
  return
}

// TRY: --entry=tuple --input=2xi32=1,2
func.func @tuple(%x: !v) -> !v {
  // CHECK: :[[@LINE+1]]:{{.*}} has the index 2
  %unused = nd.gather %x, %x : (!v, !v) -> !v
  %both:2 = nd.tuple %x, %unused : (!v, !v) -> (!v, !v)
  return %both#0 : !v
}

// TRY: --entry=static_size --input=3xi32=1
func.func @static_size(%x: !v) -> tensor<4xi32> {
  // CHECK: :[[@LINE+1]]:{{.*}} but the result is written as
  %y = nd.identity %x : (!v) -> tensor<4xi32>
  return %y : tensor<4xi32>
}
