// A callback gives tensors of any size, and its failures are errors at its op.
//
// REQUIRES: dlpack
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
