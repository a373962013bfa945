// Each step sees the updates before it, those of a call too, and yields the value before its own.
//
// RUN: %both_levels %s --input=3x2xui8=1,100,2,100,3,100 --expect=3x2xui8=0,0,1,100,3,200 \
// RUN:   --expect=2xui8=6,44 --expect=2x2xf32=1,3,2,4

!v = tensor<2xui8>
!rows = tensor<?x2xui8>
!m = tensor<2x2xf32>
nd.variable @total = dense<0> : tensor<2xui8>
nd.variable @matrix = dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>

func.func private @accumulate(%row: !v) {
  nd.assign_add %row {variable = @total} : (!v) -> ()
  return
}

func.func @main(%rows: !rows) -> (!rows, !v, !m) {
  %history = nd.map_fn %rows ({
  ^bb0(%row: !v):
    %before = nd.read {variable = @total} : () -> !v
    func.call @accumulate(%row) : (!v) -> ()
    %m = nd.read {variable = @matrix} : () -> !m
    %transposed = nd.transpose %m : (!m) -> !m
    nd.assign %transposed {variable = @matrix} : (!m) -> ()
    nd.yield %before : !v
  }) : (!rows) -> !rows
  %total = nd.read {variable = @total} : () -> !v
  %matrix = nd.read {variable = @matrix} : () -> !m
  return %history, %total, %matrix : !rows, !v, !m
}
