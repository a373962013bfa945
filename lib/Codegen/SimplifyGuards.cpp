// Removes guards that must hold, and moves the others out of their loops.
//
//   scf.for %i = 0 to 8 {             scf.for %i = 0 to 8 { piton.guard (%n > 0) ... }
//     piton.guard (%i < 8) ...   =>   scf.for %i = 0 to 8 {
//     piton.guard (%n > 0) ...          piton.store ...
//     piton.store ...                 }
//   }

#include "IntegerFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Dialect/Piton/IR/Stages.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/ScopedHashTable.h"

namespace piton {
#define GEN_PASS_DEF_SIMPLIFYGUARDSPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

using Conditions = llvm::ScopedHashTable<Value, bool>;

static void removeProvenGuards(Block &block, IntegerFacts &facts, Conditions &checked) {
  Conditions::ScopeTy scope(checked);
  for (Operation &op : llvm::make_early_inc_range(block)) {
    for (Region &region : op.getRegions())
      for (Block &nested : region)
        removeProvenGuards(nested, facts, checked);
    auto guard = dyn_cast<GuardOp>(op);
    if (guard && (checked.lookup(guard.getHolds()) || facts.isAlwaysTrue(guard.getHolds())))
      guard.erase();
    else if (guard)
      checked.insert(guard.getHolds(), true);
  }
}

namespace {

/// Splits a loop nest into the ops that its guards need, and the rest.
class GuardSlice {
public:
  /// Whether the guards can run ahead of everything else in the nest.
  bool analyze(scf::ForOp nest) {
    WalkResult observed = nest.walk([&](Operation *op) {
      if (isa<GuardOp>(op))
        for (Operation *parent = op;
             parent != nest->getParentOp() && guarding.insert(parent).second;)
          parent = parent->getParentOp();
      auto call = dyn_cast<piton::CallOp>(op);
      bool mayFault = !isa<PitonDialect>(op->getDialect()) && op->getNumRegions() == 0 &&
                      !isa<MemoryEffectOpInterface>(op);
      return mayFault || (call && !call.getBookkeeping()) ? WalkResult::interrupt()
                                                          : WalkResult::advance();
    });
    return !observed.wasInterrupted() && !guarding.empty() && visit(nest) && !others.empty();
  }

  void runAhead(scf::ForOp nest) {
    IRMapping mapping;
    OpBuilder(nest).clone(*nest, mapping);
    for (Operation *op : llvm::reverse(others))
      mapping.lookup(op)->erase();
    nest.walk([](GuardOp guard) { guard.erase(); });
  }

private:
  bool visit(Operation *op) {
    bool usesOthers = llvm::any_of(
        op->getOperands(), [&](Value operand) { return others.contains(operand.getDefiningOp()); });
    if (!guarding.contains(op) && !op->hasTrait<OpTrait::IsTerminator>()) {
      if (usesOthers || op->getNumRegions() != 0 || !isMemoryEffectFree(op))
        others.insert(op);
      return true;
    }
    return !usesOthers && !isa<scf::WhileOp>(op) &&
           llvm::all_of(op->getRegions(), [&](Region &region) {
             return llvm::all_of(region.getOps(),
                                 [&](Operation &nested) { return visit(&nested); });
           });
  }

  /// Guards, and the ops around them.
  DenseSet<Operation *> guarding;
  llvm::SetVector<Operation *> others;
};

struct SimplifyGuards : piton::impl::SimplifyGuardsPassBase<SimplifyGuards> {
  void runOnOperation() override {
    if (failed(requireGuards(getOperation())))
      return signalPassFailure();
    IntegerFacts facts;
    Conditions checked;
    removeProvenGuards(*getOperation().getBody(), facts, checked);

    getOperation().walk<WalkOrder::PreOrder>([](scf::ForOp nest) {
      GuardSlice slice;
      if (!slice.analyze(nest))
        return WalkResult::advance();
      slice.runAhead(nest);
      return WalkResult::skip();
    });
  }
};

} // namespace
