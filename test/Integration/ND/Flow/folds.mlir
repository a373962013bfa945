// Each step appends a digit, so an answer shows the order of the steps.
//
// RUN: %both_levels %s --entry=digits --input=3xi32=1,2,3 --expect=i32=123 --expect=i32=9321 \
// RUN:   --expect=3xi32=91,912,9123 --expect=3xi32=321,32,3
// RUN: %both_levels %s --entry=two_sequences --input=2x2xi32=1,2,3,4 --input=2xi32=10,100 \
// RUN:   --input=1xi32=7 --expect=5xi32=7,10,20,300,400 --expect=2x2xi32=10,20,300,400
// RUN: %both_levels %s --entry=two_sequences --input=0x2xi32= --input=0xi32= \
// RUN:   --input=1xi32=7 --expect=1xi32=7 --expect=0x0xi32=

!i = tensor<i32>
!v = tensor<?xi32>
!m = tensor<?x?xi32>

func.func private @append(%number: !i, %digit: !i) -> !i {
  %ten = arith.constant dense<10> : !i
  %shifted = nd.multiply %number, %ten : (!i, !i) -> !i
  %longer = nd.add %shifted, %digit : (!i, !i) -> !i
  return %longer : !i
}

func.func @digits(%x: !v) -> (!i, !i, !v, !v) {
  %nine = arith.constant dense<9> : !i
  %left = nd.foldl %x ({
  ^bb0(%number: !i, %digit: !i):
    %next = func.call @append(%number, %digit) : (!i, !i) -> !i
    nd.yield %next : !i
  }) : (!v) -> !i
  %right = nd.foldr %x, %nine ({
  ^bb0(%number: !i, %digit: !i):
    %next = func.call @append(%number, %digit) : (!i, !i) -> !i
    nd.yield %next : !i
  }) : (!v, !i) -> !i
  %forwards = nd.scan %x, %nine ({
  ^bb0(%number: !i, %digit: !i):
    %next = func.call @append(%number, %digit) : (!i, !i) -> !i
    nd.yield %next : !i
  }) : (!v, !i) -> !v
  %backwards = nd.scan %x ({
  ^bb0(%number: !i, %digit: !i):
    %next = func.call @append(%number, %digit) : (!i, !i) -> !i
    nd.yield %next : !i
  }) {reverse = true} : (!v) -> !v
  return %left, %right, %forwards, %backwards : !i, !i, !v, !v
}

func.func @two_sequences(%rows: !m, %factors: !v, %start: !v) -> (!v, !m) {
  %joined = nd.foldl %rows, %factors, %start ({
  ^bb0(%so_far: !v, %row: !v, %factor: !i):
    %scaled = nd.scalar_mul %factor, %row : (!i, !v) -> !v
    %longer = nd.concat %so_far, %scaled {axis = 0} : (!v, !v) -> !v
    nd.yield %longer : !v
  }) {num_elems = 2} : (!m, !v, !v) -> !v
  %stacked = nd.map_fn %rows, %factors ({
  ^bb0(%row: !v, %factor: !i):
    %scaled = nd.scalar_mul %factor, %row : (!i, !v) -> !v
    nd.yield %scaled : !v
  }) : (!m, !v) -> !m
  return %joined, %stacked : !v, !m
}
