// Finds the values of a function that are the same in every call.

#include "Constants.h"
#include "NestBuilder.h"

#include "mlir/Transforms/RegionUtils.h"

namespace piton::kernel {

Constants::Constants(func::FuncOp function) {
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    note(op);
    return isa<linalg::LinalgOp>(op) ? WalkResult::skip() : WalkResult::advance();
  });
}

void Constants::note(Operation *op) {
  if (ElementsAttr contents; matchPattern(op, m_Constant(&contents))) {
    sources[op->getResult(0)] = isa<SplatElementsAttr>(contents) ? 0 : contents.getNumElements();
    return;
  }
  bool isKnown = goesIntoKernel(op) ||
                 isa<TensorReshapeOp, tensor::EmptyOp, tensor::ExtractOp>(op) ||
                 isa<arith::ArithDialect, math::MathDialect>(op->getDialect());
  if (!isKnown || !isMemoryEffectFree(op))
    return;
  SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  int64_t largest = 0;
  for (Value input : inputs) {
    if (!sources.contains(input))
      return;
    largest = std::max(largest, sources.at(input));
  }
  for (Value result : op->getResults())
    sources[result] = largest;
}

bool Constants::isWithin(Value tensor, int64_t growth) const {
  auto type = cast<RankedTensorType>(tensor.getType());
  int64_t source = sources.lookup(tensor);
  return source > 0 && type.hasStaticShape() && type.getNumElements() <= growth * source;
}

bool Constants::isWorthKeeping(Value tensor) const {
  // Less work takes no longer than asking whether it has been done. Winograd's filters grow most.
  constexpr int64_t kFewestElements = 64, kMostGrowth = 4;
  return sources.lookup(tensor) >= kFewestElements && isWithin(tensor, kMostGrowth);
}

} // namespace piton::kernel
