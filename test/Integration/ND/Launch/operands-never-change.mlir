// The kernel writes to an argument that is not piton.out.
//
// DEFINE: %{run} = %both_levels %s --input=2xi32=1,2 --expect=2xi32=1,2 --expect=2xi32=3,4 --expect=2xi32=5,6
// RUN: %{run}
// RUN: %{run} --check

!v = tensor<2xi32>
nd.variable @w = dense<[5, 6]> : tensor<2xi32>

func.func private @scribble(%x: memref<2xi32>) {
  %nine = arith.constant 9 : i32
  lt.set_value %x, %nine at(0) : memref<2xi32>, i32
  return
}

func.func @main(%input: !v) -> (!v, !v, !v) {
  %constant = arith.constant dense<[3, 4]> : !v
  %before = nd.read {variable = @w} : () -> !v
  nd.launch %input {kernel = @scribble} : (!v) -> ()
  nd.launch %constant {kernel = @scribble} : (!v) -> ()
  nd.launch %before {kernel = @scribble} : (!v) -> ()
  %after = nd.read {variable = @w} : () -> !v
  return %input, %constant, %after : !v, !v, !v
}
