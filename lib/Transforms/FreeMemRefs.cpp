// Frees the memrefs that have outlived the region that made them.
#include "FreeMemRefs.h"

#include "piton/Dialect/Piton/IR/Calls.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

using namespace piton;

static void freeAtEnd(Block &block, const Expr &mark) {
  Emitter e(block.getTerminator());
  Exprs arguments = {mark, 0};
  for (Value passed : block.getTerminator()->getOperands())
    if (isa<MemRefType>(passed.getType()))
      arguments.push_back(e(AddressOp::create(e, passed)));
  arguments[1] = arguments.size() - 2;
  e.call("free_memrefs", arguments);
}

void piton::freeDeadMemRefs(ModuleOp module) {
  auto allocates = [](Operation *op) {
    auto call = dyn_cast<piton::CallOp>(op);
    return call && call.getCallee() == "new_memref";
  };
  for (Operation *op : opsThatRun(module, allocates)) {
    if (!isa<func::FuncOp, scf::ForOp, scf::WhileOp>(op))
      continue;
    Emitter e(op);
    if (auto function = dyn_cast<func::FuncOp>(op))
      e.setInsertionPointToStart(&function.front());
    Expr mark = e(e.call("mark_memrefs", {}, {}, e.getI64Type()).getResult());
    for (Region &region : op->getRegions())
      freeAtEnd(region.front(), mark);
  }
}
