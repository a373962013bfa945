// RUN: piton-run %s --input=2xf32=3,4 --input=2xf32=100,200 --expect=2xf32=0,0 --expect=2xf32=6,8
// RUN: piton-run %s --input=2xf32=3,4 --input=2xf32=100,200 --expect=2xf32=0,0 --expect=2xf32=6,8 -O0
// The square's slope is taken at x, and goes to the source.

!v = tensor<?xf32>
func.func @main(%x: !v, %source: !v) -> (!v, !v) {
  %tape, %y = nd.tape ({
    nd.watch %x : (!v) -> ()
    nd.watch %source : (!v) -> ()
    %through = nd.straight_through %x, %source : (!v, !v) -> !v
    %r = nd.square %through : (!v) -> !v
    nd.yield %r : !v
  }) : () -> (!nd.tape, !v)
  %dx, %dsource = nd.gradient %tape, %y, %x, %source {unconnected_gradients = "zero"}
    : (!nd.tape, !v, !v, !v) -> (!v, !v)
  return %dx, %dsource : !v, !v
}
