// Tensors pass between `linalg`, `nd`, `tosa`, `scf` and `lt` kernels.
//
// DEFINE: %{run} = %both_levels %s --guard-pages --input=8xf32=1,2,3,4,5,6,7,8 --entry
// RUN: %{run}=chain --expect=f32=480
// RUN: %{run}=launch --expect=8xf32=-1,-2,-3,-4,-5,-6,-7,-8
// RUN: %{run}=launch --expect=8xf32=-1,-2,-3,-4,-5,-6,-7,-8 --check
// RUN: %{run}=kernel_on_a_buffer --expect=8xf32=-1,-2,-3,-4,-5,-6,-7,-8
// RUN: %{run}=in_a_branch_of_nd --input=i1=1 --expect=8xf32=2,4,6,8,10,12,14,16
// RUN: %{run}=shrinks_in_a_loop --expect=1xf32=36
// RUN: %{run}=constant_under_a_tape --input=8xf32=3 --expect=8xf32=9

!v = tensor<8xf32>
!any = tensor<?xf32>

func.func @chain(%x: !v) -> tensor<f32> {
  %squares = nd.square %x : (!v) -> !v
  %sums = linalg.add ins(%squares, %x : !v, !v) outs(%x : !v) -> !v
  %twice = tosa.add %sums, %sums : (!v, !v) -> !v
  %y = nd.reduce_sum %twice : (!v) -> tensor<f32>
  return %y : tensor<f32>
}

!global = memref<8xf32>
!local = !lt.tensor<8xf32, veccalc>
func.func private @halve(%x: !global, %y: !global {piton.out}) {
  %half = arith.constant 0.5 : f32
  %t = lt.alloc : !local
  lt.data_copy %t, %x count(8) : !local, !global
  lt.muls %t, %t, %half count(8) : !local, !local, f32
  lt.data_copy %y, %t count(8) : !global, !local
  return
}

func.func @launch(%x: !v) -> !v {
  %twice = arith.addf %x, %x : !v
  %same = nd.launch %twice {kernel = @halve} : (!v) -> !v
  %y = linalg.negf ins(%same : !v) outs(%x : !v) -> !v
  return %y : !v
}

func.func @kernel_on_a_buffer(%x: !v) -> !v {
  %twice = arith.addf %x, %x : !v
  %buffer = bufferization.to_buffer %twice : !v to !global
  %halves = memref.alloc() : !global
  call @halve(%buffer, %halves) : (!global, !global) -> ()
  %same = bufferization.to_tensor %halves restrict : !global to !v
  %y = arith.negf %same : !v
  return %y : !v
}

func.func @in_a_branch_of_nd(%x: !v, %doubles: tensor<i1>) -> !v {
  %y = nd.cond %doubles ({
    %twice = linalg.add ins(%x, %x : !v, !v) outs(%x : !v) -> !v
    nd.yield %twice : !v
  }, {
    nd.yield %x : !v
  }) : (tensor<i1>) -> !v
  return %y : !v
}

func.func @shrinks_in_a_loop(%x: !any) -> !any {
  %zero = index.constant 0
  %one = index.constant 1
  %y = scf.while (%held = %x) : (!any) -> !any {
    %n = tensor.dim %held, %zero : !any
    %is_long = index.cmp sgt(%n, %one)
    scf.condition(%is_long) %held : !any
  } do {
  ^bb0(%held: !any):
    %n = tensor.dim %held, %zero : !any
    %half = index.shru %n, %one
    %even = tensor.extract_slice %held[0] [%half] [2] : !any to !any
    %odd = tensor.extract_slice %held[1] [%half] [2] : !any to !any
    %sums = nd.add %even, %odd : (!any, !any) -> !any
    scf.yield %sums : !any
  }
  return %y : !any
}

func.func @constant_under_a_tape(%x: !v, %w: !v) -> !v {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %squares = linalg.mul ins(%w, %w : !v, !v) outs(%w : !v) -> !v
    %product = nd.multiply %x, %squares : (!v, !v) -> !v
    nd.yield %product : !v
  }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %dx : !v
}
