// Any `linalg.generic`, one element at a time and in the order of its loops.

#include "KernelContext.h"

#include "mlir/Dialect/Affine/Utils.h"

namespace piton::kernel {
namespace {

class GenericEmitter {
public:
  GenericEmitter(linalg::GenericOp op, KernelContext &context)
      : op(op), context(context), e(context.e), loopSizes(op.getNumLoops()) {
    for (OpOperand &operand : op->getOpOperands())
      if (!op.isScalar(&operand))
        for (auto [index, size] : llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                                                  context.sizesOf(operand.get())))
          if (auto loop = dyn_cast<AffineDimExpr>(index))
            loopSizes[loop.getPosition()] = size;
  }

  void run() {
    if (!canShareFirstLoop())
      return emitLoops();
    context.forEachItem(loopSizes[0],
                        countOf(ArrayRef(loopSizes).drop_front()) *
                            op.getBody()->getOperations().size(),
                        [&](const Expr &index) { enter(index); });
  }

private:
  /// Each of its indices must write other elements. With a fault, it matters which comes first.
  bool canShareFirstLoop() {
    auto writesApart = [&](OpOperand &init) {
      AffineMap map = op.getMatchingIndexingMap(&init);
      return isLinear(map) && llvm::is_contained(map.getResults(), e.getAffineDimExpr(0));
    };
    return isMemoryEffectFree(op) && llvm::all_of(op.getDpsInitsMutable(), writesApart);
  }

  void enter(const Expr &index) {
    loops.push_back(e.index(index));
    emitLoops();
    loops.pop_back();
  }

  void emitLoops() {
    if (loops.size() == loopSizes.size())
      emitBody();
    else
      e.loop(0, loopSizes[loops.size()], 1, [&](const Expr &index) { enter(index); });
  }

  Address addressOf(Value tensor, ArrayRef<Expr> indices) {
    Expr position = 0;
    for (auto [index, size] : llvm::zip_equal(indices, context.sizesOf(tensor)))
      position = position * size + index;
    return context.addressOf(tensor) + position * bytesOf(getElementTypeOrSelf(tensor));
  }

  /// The range of a linear index was guarded ahead of the op.
  Address addressOf(OpOperand &operand) {
    Exprs indices;
    for (auto [index, size] : llvm::zip_equal(op.getMatchingIndexingMap(&operand).getResults(),
                                              context.sizesOf(operand.get()))) {
      const Expr &at =
          indices.emplace_back(e(affine::expandAffineExpr(e, e.getLoc(), index, loops, {})));
      if (!isLinear(index))
        e.guard(isWithin(at, 0, size - 1), "bounds",
                {"has the index {0} in dimension {1} of its operand {2}, whose size is {3}",
                 "keep every index at least 0 and below {3}",
                 {at, indices.size() - 1, operand.getOperandNumber(), size}});
    }
    return addressOf(op.isDpsInit(&operand) ? op.getTiedOpResult(&operand) : operand.get(),
                     indices);
  }

  Value load(const Address &at, Type element) {
    return e.value(fromMemory(e.load(memoryType(element), at), element), element);
  }

  void emitBody() {
    IRMapping copies = context.scalars();
    for (OpOperand &operand : op->getOpOperands())
      if (BlockArgument element = op.getMatchingBlockArgument(&operand); !element.use_empty())
        copies.map(element, op.isScalar(&operand) ? copies.lookup(operand.get())
                                                  : load(addressOf(operand), element.getType()));
    for (Operation &inner : op.getBody()->without_terminator())
      e.clone(inner, copies);
    for (auto [init, yielded] :
         llvm::zip_equal(op.getDpsInitsMutable(), op.getBody()->back().getOperands()))
      e.store(toMemory(e.typed(e(copies.lookup(yielded)), yielded.getType())), addressOf(init));
    op.getBody()->walk([&](Operation *original) {
      if (isa<linalg::IndexOp, tensor::ExtractOp>(original))
        lower(original, copies.lookup(original));
    });
  }

  void lower(Operation *original, Operation *copy) {
    OpBuilder::InsertionGuard restore(e);
    e.setInsertionPoint(copy);
    if (auto index = dyn_cast<linalg::IndexOp>(original)) {
      copy->getResult(0).replaceAllUsesWith(loops[index.getDim()]);
    } else {
      auto indices =
          llvm::map_to_vector(copy->getOperands().drop_front(), [&](Value at) { return e(at); });
      copy->getResult(0).replaceAllUsesWith(
          load(addressOf(original->getOperand(0), indices), copy->getResult(0).getType()));
    }
    copy->erase();
  }

  linalg::GenericOp op;
  KernelContext &context;
  Emitter &e;
  Exprs loopSizes;
  /// The indices of the loops that have been entered.
  SmallVector<Value> loops;
};

} // namespace

void emitInOrder(linalg::GenericOp op, KernelContext &context) {
  GenericEmitter(op, context).run();
}

} // namespace piton::kernel
