// Checks that views do not outlive their buffers.

#include "piton/Dialect/LT/IR/Footprint.h"

using namespace piton;
using namespace piton::lt;

namespace {

/// Follows views through slices, queues, control flow and calls.
class ViewFlow {
public:
  explicit ViewFlow(SymbolTableCollection &symbols) : symbols(symbols) {}

  /// The operands of the terminator of `origin`'s block that may be views of `origin`.
  SmallVector<OpOperand *> allExits(Value origin) {
    SmallVector<OpOperand *> found;
    // A recursive call sees only what was known of its function before, so repeat until that holds.
    do {
      hasGrown = false;
      entered.clear();
      found = exits(origin);
    } while (hasGrown);
    return found;
  }

private:
  SmallVector<OpOperand *> exits(Value origin) {
    SmallVector<OpOperand *> found;
    llvm::SetVector<Value> views;
    views.insert(origin);
    for (size_t next = 0; next < views.size(); ++next) {
      for (OpOperand &use : views[next].getUses()) {
        if (use.getOwner() == &origin.getParentBlock()->back() &&
            use.getOwner()->hasTrait<OpTrait::IsTerminator>())
          found.push_back(&use);
        else
          for (Value derived : derivedFrom(use))
            if (isa<LocalTensorType, QueueType>(derived.getType()))
              views.insert(derived);
      }
    }
    return found;
  }

  SmallVector<Value> derivedFrom(OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto call = dyn_cast<func::CallOp>(user))
      return returnedBy(call, use.getOperandNumber());
    auto branch = dyn_cast<RegionBranchOpInterface>(
        user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user);
    if (!branch)
      return user->getResults();
    RegionBranchSuccessorMapping successors;
    branch.getSuccessorOperandInputMapping(successors);
    return llvm::to_vector(successors.lookup(&use));
  }

  SmallVector<Value> returnedBy(func::CallOp call, unsigned argument) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
    if (!callee || callee.isExternal() || argument >= callee.getNumArguments())
      return {};
    Value parameter = callee.getArgument(argument);
    if (entered.insert(parameter).second) {
      auto positions =
          llvm::map_to_vector(exits(parameter), std::mem_fn(&OpOperand::getOperandNumber));
      hasGrown |= positions.size() > returned[parameter].size();
      returned[parameter] = positions;
    }
    SmallVector<Value> results;
    for (unsigned position : returned[parameter])
      if (position < call.getNumResults())
        results.push_back(call.getResult(position));
    return results;
  }

  SymbolTableCollection &symbols;
  DenseMap<Value, SmallVector<unsigned>> returned;
  DenseSet<Value> entered;
  bool hasGrown = false;
};

} // namespace

bool lt::viewsEscape(Operation *owner, SymbolTableCollection &symbols) {
  return !ViewFlow(symbols).allExits(owner->getResult(0)).empty();
}

LogicalResult lt::verifyNoViewEscapes(Operation *owner, SymbolTableCollection &symbols) {
  if (!clauseKeyword(cast<KernelOp>(owner), "until").empty())
    return success();
  SmallVector<OpOperand *> exits = ViewFlow(symbols).allExits(owner->getResult(0));
  if (exits.empty())
    return success();
  InFlightDiagnostic error =
      exits.front()->getOwner()->emitOpError("passes on a view whose buffer's life ends here");
  error.attachNote(owner->getLoc()) << "make the buffer outside this region instead";
  return error;
}
