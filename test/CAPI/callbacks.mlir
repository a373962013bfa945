// A callback gives tensors of any size, and its failures are errors at its op.
//
// UNSUPPORTED: sanitizers
// RUN: %link_piton %S/Inputs/callbacks.c && %t %s

!vector = tensor<?xf32>
func.func @ask(%x: !vector) -> !vector {
  %y = nd.numpy_function %x {callback = "host"} : (!vector) -> !vector
  return %y : !vector
}

func.func @negated(%x: !vector) -> !vector {
  %y = nd.negative %x : (!vector) -> !vector
  return %y : !vector
}

func.func @ask_for_two(%x: !vector) -> !vector {
  %y:2 = nd.numpy_function %x {callback = "echo"} : (!vector) -> (!vector, !vector)
  %sum = nd.add %y#0, %y#1 : (!vector, !vector) -> !vector
  return %sum : !vector
}
