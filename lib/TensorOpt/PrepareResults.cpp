// Exporters write a maximum and its index as one op, and keep the axes that they reduce.
//
//   %max, %where = linalg.generic ins(%x)      =>   %flat = linalg.generic ins(%x) -> tensor<4xf32>
//     -> tensor<4x1xf32>, tensor<4x1xi64>           %max = piton.reshape %flat -> tensor<4x1xf32>

#include "PrepareResults.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::kernel {

bool hasPlainResult(linalg::LinalgOp op) {
  AffineMap map = op.getIndexingMapsArray().back();
  return op->getNumResults() == 1 && map.isProjectedPermutation() &&
         llvm::all_of(llvm::enumerate(op.getIteratorTypesArray()), [&](auto loop) {
           return map.isFunctionOfDim(loop.index()) ==
                  (loop.value() == utils::IteratorType::parallel);
         });
}

/// Whether what the body yields for one result depends on another's value so far.
static bool needsOtherResults(linalg::GenericOp op, unsigned result) {
  DenseSet<Value> needed = {op.getBody()->back().getOperand(result)};
  for (Operation &inner : llvm::reverse(*op.getBody()))
    if (llvm::any_of(inner.getResults(), [&](Value value) { return needed.contains(value); }))
      inner.walk([&](Operation *nested) { needed.insert_range(nested->getOperands()); });
  return llvm::any_of(llvm::enumerate(op.getRegionOutputArgs()), [&](auto other) {
    return other.index() != result && needed.contains(other.value());
  });
}

/// The other `outs` become inputs that nothing reads, since one may give the size of a loop.
static linalg::GenericOp keepOnly(linalg::GenericOp op, unsigned result) {
  Emitter e(op);
  unsigned position = op.getNumDpsInputs() + result;
  SmallVector<Value> inputs(op.getOperands());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  std::rotate(inputs.begin() + position, inputs.begin() + position + 1, inputs.end());
  std::rotate(maps.begin() + position, maps.begin() + position + 1, maps.end());
  Value init = inputs.pop_back_val();
  auto single =
      linalg::GenericOp::create(e, init.getType(), inputs, init, maps, op.getIteratorTypesArray());
  e.cloneRegionBefore(op.getRegion(), single.getRegion(), single.getRegion().end());
  Block &body = *single.getBody();
  BlockArgument old = body.getArgument(position);
  old.replaceAllUsesWith(body.addArgument(old.getType(), old.getLoc()));
  body.eraseArgument(position);
  body.back().setOperands(body.back().getOperand(result));
  for (Operation &inner : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&inner))
      inner.erase();
  return single;
}

SmallVector<linalg::GenericOp> splitResults(linalg::GenericOp op) {
  auto used = llvm::filter_to_vector(llvm::seq(op.getNumResults()), [&](unsigned result) {
    return !op.getResult(result).use_empty();
  });
  if (op.getNumResults() == 1 || !isMemoryEffectFree(op) ||
      llvm::any_of(used, [&](unsigned result) { return needsOtherResults(op, result); }))
    return {op};
  SmallVector<linalg::GenericOp> singles;
  for (unsigned result : used)
    op.getResult(result).replaceAllUsesWith(
        singles.emplace_back(keepOnly(op, result)).getResult(0));
  op.erase();
  return singles;
}

void dropKeptAxes(linalg::GenericOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  Value init = op.getOutputs()[0], result = op.getResult(0);
  auto full = cast<RankedTensorType>(init.getType());
  auto axes = llvm::filter_to_vector(llvm::seq<unsigned>(full.getRank()), [&](unsigned axis) {
    return maps.back().getResult(axis) != 0 || full.getDimSize(axis) != 1;
  });
  if (std::ssize(axes) == full.getRank())
    return;
  Emitter e(op);
  Exprs fullSizes = sizesOf(e, init);
  auto sizes = llvm::map_to_vector(axes, [&](unsigned axis) { return fullSizes[axis]; });
  Type type =
      full.clone(llvm::map_to_vector(axes, [&](unsigned axis) { return full.getDimSize(axis); }));
  // A reduction knows its identity by the fill.
  if (auto fill = init.getDefiningOp<linalg::FillOp>())
    init = linalg::FillOp::create(e, fill.getInputs(), createEmpty(e, type, sizes)).getResult(0);
  else
    init = createReshape(e, init, type, sizes);
  maps.back() = maps.back().getSubMap(axes);
  op.setIndexingMapsAttr(e.getAffineMapArrayAttr(maps));
  op.getOutputsMutable().assign(init);
  result.setType(type);
  e.setInsertionPointAfter(op);
  TensorReshapeOp restored = createReshape(e, result, full, fullSizes);
  result.replaceAllUsesExcept(restored, restored);
}

} // namespace piton::kernel
