// select sends 0 to the side not taken, and 0 times the slope of sqrt at -1, or at 0, is NaN.
//
// RUN: %both_levels %s --input=3xf32=4,-1,0 --expect=3xf32=2,-1,0 --expect=3xf32=0.25,nan,nan

!v = tensor<?xf32>

func.func @main(%x: !v) -> (!v, !v) {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    %positive = nd.greater %x, %zero : (!v, tensor<f32>) -> tensor<?xi1>
    %root = nd.sqrt %x : (!v) -> !v
    %chosen = nd.select %positive, %root, %x : (tensor<?xi1>, !v, !v) -> !v
    nd.yield %chosen : !v
  }) : () -> (!nd.tape, !v)
  %dx = nd.gradient %tape, %y, %x : (!nd.tape, !v, !v) -> !v
  return %y, %dx : !v, !v
}
