#ifndef LT_PASSES_TD
#define LT_PASSES_TD

include "mlir/Pass/PassBase.td"

def ResolveQueuesPass : Pass<"lt-resolve-queues", "::mlir::ModuleOp"> {
  let summary = "Replaces queues whose use is static by plain buffers";
  let description = [{
    A queue's use is static if it stays in one function, every region frees the buffers that it
    takes, and it can never run out of free or queued buffers. Each `lt.alloc_tensor` then becomes
    an `lt.alloc`, each `lt.deque` the tensor that was enqueued, and the other queue ops go.
  }];
  let options = [Option<"remarks", "remarks", "bool", "false", "Say which queues stay, and why">];
}

def RefuseOverlapPass : Pass<"lt-refuse-overlap", "::mlir::ModuleOp"> {
  let summary = "Refuses an illegal overlap that literals decide";
  let description = [{
    It applies the checker's rules to each op whose clauses are literals, and whose operands are
    slices of one view at literal offsets. The op need not be reached, but a public function must
    lead to its function. The verifier takes such an op, so that the program can still be read.
  }];
}

def WarnCapacityPass : Pass<"lt-warn-capacity", "::mlir::ModuleOp"> {
  let summary = "Warns where buffers of static size overflow the Unified Buffer";
  let description = [{
    Adds up the buffers and queues that are live at each `lt.alloc` and `lt.queue`, through calls.
    Each public function gets at most one warning, which lists them, largest first. Every tool runs
    this pass on the program that it reads, except `piton-opt` with `--pass-pipeline`.
  }];
  let options = [
    Option<"localBytes", "local-bytes", "int64_t", "196608", "The size of the Unified Buffer">,
  ];
}

#endif // LT_PASSES_TD
