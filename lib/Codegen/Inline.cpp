// Inlines calls that are not recursive, within a budget.

#include "piton/Codegen/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"

#include "mlir/Analysis/CallGraph.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SCCIterator.h"

namespace piton {
#define GEN_PASS_DEF_INLINEPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// In ops, over the whole module: a tree of calls can otherwise double the code at every level.
static constexpr int64_t kBudget = 20000;

static void inlineCall(func::CallOp call, func::FuncOp callee) {
  IRMapping mapping;
  mapping.map(callee.getArguments(), call.getOperands());
  OpBuilder builder(call);
  for (Operation &op : callee.front().without_terminator())
    builder.clone(op, mapping);
  for (auto [result, returned] :
       llvm::zip_equal(call.getResults(), callee.front().back().getOperands()))
    result.replaceAllUsesWith(mapping.lookup(returned));
  call.erase();
}

void piton::eraseUncalledFunctions(ModuleOp module) {
  SymbolTable symbols(module);
  auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
  llvm::SetVector<Operation *> reached;
  reached.insert_range(llvm::make_filter_range(
      functions, [](func::FuncOp function) { return function.isPublic(); }));
  for (size_t next = 0; next < reached.size(); ++next)
    reached[next]->walk([&](Operation *op) {
      for (StringRef name : {"callee", "kernel", "function"})
        if (auto callee = op->getAttrOfType<FlatSymbolRefAttr>(name))
          reached.insert(symbols.lookup(callee.getAttr()));
    });
  for (func::FuncOp function : functions)
    if (!reached.contains(function))
      symbols.erase(function);
}

namespace {

struct Inline : piton::impl::InlinePassBase<Inline> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(guardProgram(module)))
      return signalPassFailure();
    SymbolTable symbols(module);
    const CallGraph graph(module);
    // Callees come first, so a function has its size by the time that its callers ask.
    DenseMap<Operation *, int64_t> sizeIfInlinable;
    int64_t budget = kBudget;
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
      for (const CallGraphNode *node : *cycle) {
        auto function = node->isExternal()
                            ? nullptr
                            : dyn_cast<func::FuncOp>(node->getCallableRegion()->getParentOp());
        if (!function)
          continue;
        function.walk([&](func::CallOp call) {
          auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
          auto size = sizeIfInlinable.find(callee);
          // A tape tells a call's tensors from those that it was given, and a launched kernel has
          // registers of its own.
          if (size == sizeIfInlinable.end() || size->second > budget ||
              llvm::any_of(call.getOperandTypes(), nd::isNdType) ||
              isa<LaunchOp>(call->getParentOp()))
            return;
          budget -= size->second;
          inlineCall(call, callee);
        });
        if (!cycle.hasCycle())
          function.walk([&, &size = sizeIfInlinable[function]](Operation *) { ++size; });
      }
    }
    eraseUncalledFunctions(module);
  }
};

} // namespace
