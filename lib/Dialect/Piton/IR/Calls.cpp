// Which functions and ops lead to which, through calls.
#include "piton/Dialect/Piton/IR/Calls.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace piton;

SetVector<Operation *> piton::calledFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  SetVector<Operation *> reached;
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPublic())
      reached.insert(function);
  for (size_t next = 0; next < reached.size(); ++next)
    if (auto uses = SymbolTable::getSymbolUses(reached[next]))
      for (const SymbolTable::SymbolUse &use : *uses)
        if (auto function = symbols.lookup<func::FuncOp>(use.getSymbolRef().getRootReference()))
          reached.insert(function);
  return reached;
}

SetVector<Operation *> piton::opsThatRun(ModuleOp module, function_ref<bool(Operation *)> test) {
  SetVector<Operation *> found;
  DenseMap<StringAttr, SmallVector<Operation *>> callers;
  module.walk([&](Operation *op) {
    if (test(op))
      found.insert(op);
    if (auto call = dyn_cast<func::CallOp>(op))
      callers[call.getCalleeAttr().getAttr()].push_back(call);
  });
  for (size_t next = 0; next < found.size(); ++next) {
    if (auto function = dyn_cast<func::FuncOp>(found[next]))
      found.insert_range(callers.lookup(function.getSymNameAttr()));
    else
      found.insert(found[next]->getParentOp());
  }
  return found;
}
