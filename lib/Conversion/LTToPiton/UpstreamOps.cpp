// What a kernel's upstream ops must tell the runtime: their global accesses, and their polling.

#include "Lowering.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace piton;

/// Tells the checker of `count` elements of a memref, or of all of them, so that it can find races.
static void notifyOfAccess(Operation *op, Value memref, ValueRange indices,
                           std::optional<int64_t> count, bool isWrite) {
  Emitter e(op);
  auto type = cast<MemRefType>(memref.getType());
  int64_t width =
      type.getElementType().isIndex() ? 8 : llvm::divideCeil(type.getElementTypeBitWidth(), 8);
  Expr first = 0, all = 1;
  for (int64_t dimension : llvm::seq(type.getRank())) {
    Expr size = e(e.createOrFold<memref::DimOp>(memref, dimension));
    first = first * size + (indices.empty() ? 0 : e(indices[dimension]));
    all = all * size;
  }
  Expr address = e.make<AdvanceOp>(AddressOp::create(e, memref), e.value(first * width));
  e.call("watch_memref", {address, (count ? *count : all) * width, isWrite ? 1 : 0});
}

void lt::notifyOfUpstreamAccesses(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case<memref::LoadOp, memref::StoreOp>([](auto op) {
        notifyOfAccess(op, op.getMemRef(), op.getIndices(), 1, isa<memref::StoreOp>(op));
      })
      .Case<vector::LoadOp, vector::StoreOp>([](auto op) {
        notifyOfAccess(op, op.getBase(), op.getIndices(), op.getVectorType().getNumElements(),
                       isa<vector::StoreOp>(op));
      })
      .Case([](memref::CopyOp op) {
        notifyOfAccess(op, op.getSource(), {}, std::nullopt, false);
        notifyOfAccess(op, op.getTarget(), {}, std::nullopt, true);
      });
}

/// Whether a loop looks at global memory and carries no progress from round to round, so that it
/// most likely ends only when another block writes there.
static bool isPolling(scf::WhileOp loop) {
  bool usesGlobalMemory = false;
  DenseSet<Value> computedFromCarried;
  loop.walk([&](Operation *op) {
    usesGlobalMemory |= llvm::any_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>);
    bool usesCarried = llvm::any_of(op->getOperands(), [&](Value operand) {
      bool isCarried =
          isa<BlockArgument>(operand) && operand.getParentBlock()->getParentOp() == loop;
      return isCarried || computedFromCarried.contains(operand);
    });
    if (usesCarried)
      computedFromCarried.insert_range(
          (op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op)->getResults());
  });
  auto isProgress = [&](Value passed) { return computedFromCarried.contains(passed); };
  return usesGlobalMemory && llvm::none_of(loop.getConditionOp().getArgs(), isProgress) &&
         llvm::none_of(loop.getYieldOp().getOperands(), isProgress);
}

void lt::yieldIfPolling(scf::WhileOp loop) {
  auto last = dyn_cast_if_present<piton::CallOp>(loop.getYieldOp()->getPrevNode());
  if ((!last || last.getCallee() != "poll") && isPolling(loop))
    Emitter(loop.getYieldOp()).call("poll", {});
}
