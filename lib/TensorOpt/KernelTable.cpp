// Puts the kernels that groups of ops become into the module, and their dispatches into a function.

#include "KernelTable.h"
#include "NestBuilder.h"
#include "piton/Dialect/Piton/IR/Walks.h"

#include "mlir/IR/Iterators.h"

namespace piton::kernel {

bool mayFault(FusedKernelOp kernel) {
  return containsOp(kernel, llvm::IsaPred<TensorScatterOp, GuardOp>);
}

static llvm::hash_code hashOf(FusedKernelOp kernel) {
  llvm::hash_code hash = hash_value(kernel.getFunctionType());
  kernel.getBody().walk(
      [&](Operation *op) { hash = llvm::hash_combine(hash, op->getName(), op->hashProperties()); });
  return hash;
}

FusedKernelOp KernelTable::intern(OwningOpRef<FusedKernelOp> kernel, func::FuncOp function) {
  SmallVector<FusedKernelOp, 1> &alike = byHash[hashOf(*kernel)];
  // A fault names its op's line, so a kernel that can have one serves that line alone.
  auto ignored =
      mayFault(*kernel) ? OperationEquivalence::None : OperationEquivalence::IgnoreLocations;
  for (FusedKernelOp known : alike)
    if (OperationEquivalence::isRegionEquivalentTo(&known.getBody(), &kernel->getBody(), ignored))
      return known;
  kernel->setSymName((prefix + Twine(count++)).str());
  table.insert(alike.emplace_back(kernel.release()), function->getIterator());
  return alike.back();
}

/// Erases the ops that kernels have copied, and what only they used.
static void eraseCopiedOps(func::FuncOp function) {
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    // The guards in a body are now its kernel's.
    if (isOpTriviallyDead(op) || (worksInOrder(op) && op->use_empty()))
      op->erase();
  });
}

/// A kernel that stores a tensor on its way runs later than the op that made it did.
static void moveReshapesAfterInputs(func::FuncOp function) {
  for (TensorReshapeOp reshape : opsIn<TensorReshapeOp>(function))
    if (Operation *maker = reshape.getInput().getDefiningOp();
        maker && maker->getBlock() == reshape->getBlock() && reshape->isBeforeInBlock(maker))
      reshape->moveAfter(maker);
}

void KernelTable::replaceByDispatches(func::FuncOp function, ArrayRef<Group> groups,
                                      Symbols &symbols) {
  // Until all are outlined, the groups speak of the old values.
  SmallVector<std::pair<Value, Value>> replacements;
  for (const Group &group : groups) {
    Outlined outlined = outline(group, symbols);
    outlined.kernel->setScheduleAttr(group.schedule);
    FusedKernelOp kernel = intern(std::move(outlined.kernel), function);
    // An update works on the memory that it is given.
    bool runsOnce = group.runsOnce && llvm::all_of(outlined.outputs, [](Value output) {
                      return output.getDefiningOp<tensor::EmptyOp>();
                    });
    Emitter e(group.ops.front());
    auto dispatch = DispatchOp::create(e, kernel.getResultTypes(), kernel.getSymName(),
                                       outlined.inputs, outlined.outputs, runsOnce);
    for (auto [stored, result] : llvm::zip_equal(group.stored, dispatch.getResults()))
      replacements.emplace_back(stored, result);
  }
  for (auto [stored, result] : replacements)
    stored.replaceAllUsesWith(result);
  eraseCopiedOps(function);
  moveReshapesAfterInputs(function);
}

} // namespace piton::kernel
