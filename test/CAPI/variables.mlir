// The host and the program see one set of variables, and calls that share them take turns.
//
// UNSUPPORTED: sanitizers
// RUN: %link_piton %S/Inputs/variables.c && %t %s

!pair = tensor<2xf32>
nd.variable @w = dense<[1.0, 2.0]> : !pair

// An update is lost if another call comes between the read and the assignment.
func.func @add(%x: !pair) -> !pair {
  %old = nd.read {variable = @w} : () -> !pair
  %step = nd.py_function %x {callback = "pause"} : (!pair) -> !pair
  %new = nd.add %old, %step : (!pair, !pair) -> !pair
  nd.assign %new {variable = @w} : (!pair) -> ()
  return %new : !pair
}
