// One step of descent on sum(w * x^3), with the cube from a loop. The results are the gradient for
// x, which is 3 * w * x^2, and twice the new w, which is 2 * (w - x^3), from a kernel.

!v = tensor<8xf32>
!any = tensor<?xf32>
!count = tensor<i32>
!local = !lt.tensor<8xf32, veccalc>

nd.variable @w = dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : !v

func.func private @double(%x: memref<8xf32>, %y: memref<8xf32> {piton.out}) {
  %t = lt.alloc : !local
  lt.data_copy %t, %x count(8) : !local, memref<8xf32>
  lt.add %t, %t, %t count(8) : !local, !local, !local
  lt.data_copy %y, %t count(8) : memref<8xf32>, !local
  return
}

func.func @main(%x: !any, %power: !count) -> (!any, !v) {
  %zero = arith.constant dense<0> : !count
  %one = arith.constant dense<1> : !count
  %tape, %loss = nd.tape ({
    nd.watch %x : (!any) -> ()
    %w = nd.read {variable = @w} : () -> !v
    %steps, %terms = nd.while_loop %zero, %w ({
    ^bb0(%i: !count, %so_far: !v):
      %more = nd.less %i, %power : (!count, !count) -> tensor<i1>
      nd.yield %more : tensor<i1>
    }, {
    ^bb0(%i: !count, %so_far: !v):
      %next = nd.add %i, %one : (!count, !count) -> !count
      %product = nd.multiply %so_far, %x : (!v, !any) -> !v
      nd.yield %next, %product : !count, !v
    }) : (!count, !v) -> (!count, !v)
    %sum = nd.reduce_sum %terms : (!v) -> tensor<f32>
    nd.yield %sum : tensor<f32>
  }) : () -> (!nd.tape, tensor<f32>)
  %dx, %dw = nd.gradient %tape, %loss, %x {variables = [@w]}
      : (!nd.tape, tensor<f32>, !any) -> (!any, !v)
  nd.assign_sub %dw {variable = @w} : (!v) -> ()
  %new = nd.read {variable = @w} : () -> !v
  %twice = nd.launch %new {kernel = @double} : (!v) -> !v
  return %dx, %twice : !any, !v
}
