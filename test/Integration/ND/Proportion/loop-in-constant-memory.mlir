// A leak of 50 bytes a step would show. The sanitizers hold freed memory back.
//
// UNSUPPORTED: sanitizers
// DEFINE: %{run} = %python %S/../Inputs/same_peak_memory.py 10000 %s --input=i32=STEPS --input=64xi32=0 \
// DEFINE:   --expect=64xi32=STEPS --expect=64xi32=-STEPS
// RUN: %{run} -O0
// RUN: %{run} -O2

!i = tensor<i32>
!v = tensor<?xi32>
nd.variable @debt = dense<0> : tensor<64xi32>

func.func @main(%steps: !i, %start: !v) -> (!v, tensor<64xi32>) {
  %one = arith.constant dense<1> : !i
  %last = nd.while_loop %start ({
  ^bb0(%x: !v):
    %below = nd.less %x, %steps : (!v, !i) -> tensor<?xi1>
    %more = nd.reduce_any %below : (tensor<?xi1>) -> tensor<i1>
    nd.yield %more : tensor<i1>
  }, {
  ^bb0(%x: !v):
    %reversed = nd.strided_slice %x {index = "::-1"} : (!v) -> !v
    %next = nd.add %reversed, %one : (!v, !i) -> !v
    %change = nd.subtract %next, %x : (!v, !v) -> !v
    nd.assign_sub %change {variable = @debt} : (!v) -> ()
    nd.yield %next : !v
  }) : (!v) -> !v
  %debt = nd.read {variable = @debt} : () -> tensor<64xi32>
  return %last, %debt : !v, tensor<64xi32>
}
