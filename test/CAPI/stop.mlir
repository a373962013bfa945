// The stop flag ends a call that would never return, and the module works afterwards.
//
// UNSUPPORTED: sanitizers
// RUN: %link_piton %S/Inputs/stop.c && %t %s

func.func @scalar_loop(%again: i1) -> i1 {
  scf.while : () -> () {
    scf.condition(%again)
  } do {
    scf.yield
  }
  return %again : i1
}

!truth = tensor<i1>
func.func @tensor_loop(%again: !truth) -> !truth {
  %last = nd.while_loop %again ({
  ^bb0(%value: !truth):
    nd.yield %value : !truth
  }, {
  ^bb0(%value: !truth):
    nd.yield %value : !truth
  }) : (!truth) -> !truth
  return %last : !truth
}

// 2^62 steps, each of which needs the one before.
func.func @counted_loop(%again: i1) -> i1 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %many = arith.constant 0x4000000000000000 : index
  %steps = arith.select %again, %many, %c0 : index
  %last = scf.for %step = %c0 to %steps step %c1 iter_args(%value = %c0) -> index {
    %square = arith.muli %value, %value : index
    %next = arith.addi %square, %step : index
    scf.yield %next : index
  }
  %moved = arith.cmpi ne, %last, %c0 : index
  return %moved : i1
}
