// Frees the strings that a loop makes and does not keep.
#include "FreeStrings.h"

#include "piton/Dialect/ND/IR/CoreOps.h"
#include "piton/Dialect/Piton/IR/Calls.h"

namespace piton::nd {

static bool makesNewStrings(Operation *op) {
  if (auto compute = dyn_cast<ComputeOp>(op))
    return compute.getCallee() == "as_string";
  auto invoke = dyn_cast<InvokeOp>(op);
  return invoke && invoke.getCallee() == "callback_result" &&
         elementOf(op->getResult(0).getType()).isInteger(64);
}

void freeDeadStrings(ModuleOp module, Graph &graph) {
  Emitter &e = graph.emitter();
  for (Operation *loop : opsThatRun(module, makesNewStrings)) {
    if (!isa<scf::ForOp, scf::WhileOp>(loop))
      continue;
    e.setLoc(loop->getLoc());
    e.setInsertionPoint(loop);
    Exprs numbers = {e(e.call("mark_strings", {}, {}, e.getI64Type()).getResult())};

    Operation *yield = loop->getRegions().back().front().getTerminator();
    e.setInsertionPoint(yield);
    // Strings have become `i64`s. The runtime ignores those that are only numbers.
    Tensors carried;
    for (Value value : yield->getOperands())
      if (isa<TensorType>(value.getType()) && elementOf(value.getType()).isInteger(64))
        numbers.push_back(carried.emplace_back(graph.wrap(value)).count());
    graph.invoke("free_strings", carried, numbers, {});
  }
}

} // namespace piton::nd
