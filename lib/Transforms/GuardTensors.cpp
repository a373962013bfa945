// Guards the sizes and the indices of `linalg` and `tensor` ops.
//
//   %y = linalg.add ins(%a, %b)   =>   piton.guard (%size_of_a == %size_of_b) "shape" ...
//                                      %y = linalg.add ins(%a, %b)

#include "GuardTensors.h"
#include "Upstream/Expansions.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace piton;

void piton::guardEqualSizes(Emitter &e, ArrayRef<Expr> sizes, ArrayRef<Expr> needed) {
  for (auto [axis, size, other] : llvm::enumerate(sizes, needed))
    e.guard(size == other, "shape",
            {"has the size {0} in dimension {1}, where {2} is needed",
             "make the sizes agree",
             {size, axis, other}});
}

void piton::guardStaticSizes(Emitter &e, ArrayRef<Expr> sizes, ShapedType type) {
  Exprs needed(sizes);
  for (auto [size, fixed] : llvm::zip_equal(needed, type.getShape()))
    size = ShapedType::isDynamic(fixed) ? size : fixed;
  guardEqualSizes(e, sizes, needed);
}

void piton::guardIndex(Emitter &e, const Expr &index, size_t axis, const Expr &size) {
  e.guard(isWithin(index, 0, size - 1), "bounds",
          {"has the index {0} in dimension {1}, whose size is {2}",
           "keep every index at least 0 and below {2}",
           {index, axis, size}});
}

void piton::guardIndices(Emitter &e, ArrayRef<Expr> indices, ArrayRef<Expr> sizes) {
  for (auto [axis, index, size] : llvm::enumerate(indices, sizes))
    guardIndex(e, index, axis, size);
}

/// Gives the product.
static Expr guardNewSizes(Emitter &e, ArrayRef<Expr> sizes) {
  Expr most = kMostElements;
  for (const Expr &size : sizes) {
    e.guard(
        isWithin(size, 0, most), "shape",
        {"has a size of {0}", "use sizes of at least 0, and at most 2^40 elements in all", {size}});
    most = most / max(size, 1);
  }
  return countOf(sizes);
}

//===--- Loops ---===//

/// The least and the greatest value of a linear index, in loops that are not empty.
static std::pair<Expr, Expr> rangeOf(AffineExpr index, ArrayRef<Expr> loopSizes) {
  auto valueAt = [&](std::optional<size_t> oneIn) {
    SmallVector<AffineExpr> point;
    for (size_t loop : llvm::seq(loopSizes.size()))
      point.push_back(getAffineConstantExpr(loop == oneIn ? 1 : 0, index.getContext()));
    return cast<AffineConstantExpr>(index.replaceDims(point)).getValue();
  };
  int64_t start = valueAt(std::nullopt);
  Expr least = start, greatest = start;
  for (auto [loop, size] : llvm::enumerate(loopSizes)) {
    int64_t step = valueAt(loop) - start;
    if (step == 0)
      continue;
    // Clamped, so that a sum is out of bounds before it overflows.
    Expr steps = min(size - 1, kMostElements / std::abs(step) + 1);
    Expr &end = step > 0 ? greatest : least;
    end = end + steps * std::clamp(step, -kMostElements, kMostElements);
  }
  return {least, greatest};
}

Exprs piton::guardLoopSizes(Emitter &e, linalg::LinalgOp op) {
  Exprs loopSizes(op.getNumLoops());
  auto forEachAxis = [&](auto visit) {
    for (OpOperand &operand : op->getOpOperands())
      if (!op.isScalar(&operand))
        for (auto [axis, index, size] :
             llvm::enumerate(op.getMatchingIndexingMap(&operand).getResults(),
                             upstream::shapeOf(e, operand.get())))
          visit(operand.getOperandNumber(), axis, index, size);
  };
  forEachAxis([&](unsigned operand, size_t axis, AffineExpr index, const Expr &size) {
    auto loop = dyn_cast<AffineDimExpr>(index);
    if (!loop)
      return;
    Expr &known = loopSizes[loop.getPosition()];
    if (!known.isUnknown())
      e.guard(size == known, "shape",
              {"has the size {0} in dimension {1} of its operand {2}, where {3} is needed",
               "make the sizes that share a loop agree; a size of 1 is not broadcast",
               {size, axis, operand, known}});
    if (known.isUnknown() || size.isLiteral())
      known = size;
  });
  Expr isEmpty = false;
  for (const Expr &size : loopSizes)
    isEmpty = isEmpty | (size == 0);
  forEachAxis([&](unsigned operand, size_t axis, AffineExpr index, const Expr &size) {
    if (isa<AffineDimExpr>(index) || !isLinear(index))
      return;
    auto [least, greatest] = rangeOf(index, loopSizes);
    e.guard(
        isEmpty | ((least >= 0) & (greatest < size)), "bounds",
        {"reaches the indices {0} to {1} in dimension {2} of its operand {3}, whose size is {4}",
         "make that operand larger, or the loops shorter",
         {least, greatest, axis, operand, size}});
  });
  return loopSizes;
}

//===--- Slices and reshapes ---===//

Exprs piton::guardSlice(Emitter &e, OffsetSizeAndStrideOpInterface op, Value whole) {
  Exprs counts;
  for (auto [axis, size] : llvm::enumerate(upstream::shapeOf(e, whole))) {
    Expr start = numberOf(e, op.getMixedOffsets()[axis]),
         count = numberOf(e, op.getMixedSizes()[axis]),
         step = numberOf(e, op.getMixedStrides()[axis]);
    Expr room = select(step < 0, start, size - 1 - start).asUnsigned(),
         distance = select(step < 0, -step, max(step, 1));
    Expr mayRepeat = (step == 0) & (count > 0) & isa<tensor::ExtractSliceOp>(op);
    Expr fits =
        mayRepeat | (count == 1) | ((step != 0) & ((count - 1).asUnsigned() <= room / distance));
    e.guard((count == 0) | (isWithin(start, 0, size - 1) & fits), "bounds",
            {"has {0} elements from {1} in steps of {2} in dimension {3}, whose size is {4}",
             "keep every index at least 0 and below {4}",
             {count, start, step, axis, size}});
    counts.push_back(count);
  }
  return counts;
}

static void guard(tensor::InsertSliceOp op) {
  Emitter e(op);
  Exprs kept;
  llvm::SmallBitVector dropped = op.getDroppedDims();
  for (auto [axis, count] : llvm::enumerate(guardSlice(e, op, op.getDest())))
    if (!dropped[axis])
      kept.push_back(count);
  guardEqualSizes(e, sizesOf(e, op.getSource()), kept);
}

static void guard(tensor::ExtractSliceOp op) {
  Emitter e(op);
  guardNewSizes(e, guardSlice(e, op, op.getSource()));
}

static void guardCount(Emitter &e, ArrayRef<Expr> sizes, const Expr &count) {
  Expr product = guardNewSizes(e, sizes);
  e.guard(product == count, "shape",
          {"would make {0} elements of {1}", "keep the number of elements", {product, count}});
}

static void guard(tensor::ExpandShapeOp op) {
  Emitter e(op);
  auto sizes = llvm::map_to_vector(op.getMixedOutputShape(),
                                   [&](OpFoldResult size) { return numberOf(e, size); });
  guardStaticSizes(e, sizes, op.getType());
  guardNewSizes(e, sizes);
  for (auto [axes, size] : llvm::zip(op.getReassociationIndices(), sizesOf(e, op.getSrc())))
    guardCount(e, ArrayRef(sizes).slice(axes.front(), axes.size()), size);
  if (rankOf(op.getSrc()) == 0)
    guardCount(e, sizes, 1);
}

static void guard(tensor::CollapseShapeOp op) {
  Emitter e(op);
  Exprs sizes = sizesOf(e, op.getSrc());
  if (rankOf(op) == 0)
    guardCount(e, {}, countOf(sizes));
}

/// Unlike `sizesOf`, it builds ahead of the op.
static Exprs statedShapeOf(Emitter &e, Value tensor) {
  auto stated = statedSizesOf(tensor).begin();
  return llvm::map_to_vector<4>(cast<ShapedType>(tensor.getType()).getShape(), [&](int64_t size) {
    return ShapedType::isDynamic(size) ? e(*stated++) : size;
  });
}

static void guard(TensorReshapeOp op) {
  Emitter e(op);
  guardCount(e, statedShapeOf(e, op), countOf(sizesOf(e, op.getInput())));
}

static void guard(tensor::CastOp op) {
  Emitter e(op);
  guardStaticSizes(e, sizesOf(e, op.getSource()), op.getType());
}

static void guard(tensor::ExtractOp op) {
  Emitter e(op);
  guardIndices(e, upstream::numbersOf(e, op.getIndices()), sizesOf(e, op.getTensor()));
}

//===--- Empty tensors ---===//

/// Whether a use needs only the tensor's shape.
static bool ignoresContents(OpOperand &use) {
  auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
  if (!op)
    return isa<tensor::DimOp>(use.getOwner());
  return !op.payloadUsesValueFromOperand(&use) &&
         (op.isDpsInput(&use) || op.getMatchingIndexingMap(&use).isPermutation());
}

/// What a program reads of it is zeros, and never what the memory held before.
static void guard(tensor::EmptyOp op) {
  Emitter e(op);
  guardNewSizes(e, statedShapeOf(e, op));
  if (llvm::all_of(op->getUses(), ignoresContents))
    return;
  e.setInsertionPointAfter(op);
  Type element = op.getType().getElementType();
  Value zero = arith::ConstantOp::create(
      e, element.isInteger() ? e.getZeroAttr(e.getIntegerType(element.getIntOrFloatBitWidth()))
                             : e.getZeroAttr(element));
  if (zero.getType() != element)
    zero = UnrealizedConversionCastOp::create(e, element, zero).getResult(0);
  op.getResult().replaceUsesWithIf(linalg::FillOp::create(e, zero, op.getResult()).getResult(0),
                                   std::not_fn(ignoresContents));
}

void piton::guardTensorOp(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case<tensor::InsertSliceOp, tensor::ExtractSliceOp, tensor::ExpandShapeOp,
            tensor::CollapseShapeOp, TensorReshapeOp, tensor::CastOp, tensor::ExtractOp,
            tensor::EmptyOp>([](auto known) { guard(known); });
}
