// How a pass refuses a program that an earlier pass has not seen.

#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

using namespace piton;

LogicalResult piton::requireEarlierPass(Operation *root, StringRef pass,
                                        function_ref<bool(Operation *)> isEarly) {
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
    if (!isEarly(op))
      return WalkResult::advance();
    return op->emitOpError("needs --")
           << pass << " first; --piton-cpu-pipeline runs all the passes";
  });
  return failure(result.wasInterrupted());
}

LogicalResult piton::requireGuards(ModuleOp module) {
  if (module->hasAttr(kGuardedAttr))
    return success();
  return requireEarlierPass(module, "piton-guard-program", llvm::IsaPred<ModuleOp>);
}
