// Ragged and sparse tensors pass through loops, branches and calls.
//
// RUN: %both_levels %s --input=2x2xi32=1,2,0,3 --input=2xi32=1,2 --input=i1=1 \
// RUN:   --expect=2x2xstring=-1,,0,-3 --expect=2x2xi32=8,16,0,24
// RUN: %both_levels %s --input=2x2xi32=1,2,0,3 --input=2xi32=1,2 --input=i1=0 \
// RUN:   --expect=2x2xstring=1,,0,3 --expect=2x2xi32=8,16,0,24

!v = tensor<?xi32>
!m = tensor<?x?xi32>
!rows = !nd.ragged<i32>
!sparse = !nd.sparse<?x?xi32>

func.func private @negate(%rows: !rows) -> !rows {
  %negated = nd.ragged_map %rows ({
  ^bb0(%values: !v):
    %y = nd.negative %values : (!v) -> !v
    nd.yield %y : !v
  }) : (!rows) -> !rows
  return %negated : !rows
}

func.func @main(%x: !m, %lengths: !v, %negate: tensor<i1>) -> (tensor<?x?x!nd.string>, !m) {
  %true = arith.constant dense<true> : tensor<i1>
  %first_rows = nd.ragged_from_tensor %x, %lengths : (!m, !v) -> !rows
  %first_sparse = nd.sparse_from_dense %x : (!m) -> !sparse
  %last:2 = nd.while_loop %first_rows, %first_sparse ({
  ^bb0(%rows: !rows, %sparse: !sparse):
    nd.yield %true : tensor<i1>
  }, {
  ^bb0(%rows: !rows, %sparse: !sparse):
    %next = nd.cond %negate ({
      %negated = func.call @negate(%rows) : (!rows) -> !rows
      nd.yield %negated : !rows
    }, {
      nd.yield %rows : !rows
    }) : (tensor<i1>) -> !rows
    %doubled = nd.sparse_add %sparse, %sparse : (!sparse, !sparse) -> !sparse
    nd.yield %next, %doubled : !rows, !sparse
  }) {maximum_iterations = 3} : (!rows, !sparse) -> (!rows, !sparse)
  %words = nd.ragged_map %last#0 ({
  ^bb0(%values: !v):
    %y = nd.as_string %values : (!v) -> tensor<?x!nd.string>
    nd.yield %y : tensor<?x!nd.string>
  }) : (!rows) -> !nd.ragged<!nd.string>
  %padded = nd.ragged_to_tensor %words : (!nd.ragged<!nd.string>) -> tensor<?x?x!nd.string>
  %dense = nd.sparse_to_dense %last#1 : (!sparse) -> !m
  return %padded, %dense : tensor<?x?x!nd.string>, !m
}
