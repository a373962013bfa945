// The verifiers of the core ops. Sizes that only the run knows are trusted.

#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace piton::nd {

static ArrayRef<int64_t> shapeOf(Value tensor) {
  return llvm::cast<ShapedType>(tensor.getType()).getShape();
}

static LogicalResult verifyResultShape(Operation *op, ArrayRef<int64_t> shape) {
  if (llvm::equal(shape, shapeOf(op->getResult(0)), mayBeEqual))
    return success();
  return op->emitOpError("must give a result like ")
         << llvm::cast<ShapedType>(op->getResult(0).getType()).clone(shape);
}

static LogicalResult verifyAxes(Operation *op, ArrayRef<int64_t> axes, Value tensor) {
  if (llvm::all_of(axes, [&](int64_t axis) {
        return axis >= 0 && axis < rankOf(tensor) && llvm::count(axes, axis) == 1;
      }))
    return success();
  return op->emitOpError("must name distinct axes of ") << tensor.getType();
}

template <typename Op>
static LogicalResult verifyWindow(Op op) {
  int64_t rank = rankOf(op.getInput());
  if (rankOf(op) == rank && std::ssize(op.getStarts()) == rank && std::ssize(op.getSteps()) == rank)
    return success();
  return op.emitOpError("must keep the rank, and have a start and a step for each axis");
}

LogicalResult CoreBroadcastOp::verify() {
  if (failed(verifyAxes(*this, getStretched(), getInput())))
    return failure();
  ArrayRef<int64_t> from = shapeOf(getInput());
  if (rankOf(*this) < std::ssize(from))
    return emitOpError("cannot drop axes");
  for (auto [axis, size, result] : llvm::enumerate(from, shapeOf(*this).take_back(from.size())))
    if (!mayBeEqual(size, result) && !(size == 1 && llvm::is_contained(getStretched(), axis)))
      return emitOpError("cannot stretch the input's axis ") << axis;
  return success();
}

LogicalResult CoreTransposeOp::verify() {
  if (std::ssize(getOrder()) != rankOf(getInput()) || !isPermutationVector(getOrder()))
    return emitOpError("must name each axis once");
  return verifyResultShape(*this, applyPermutation(shapeOf(getInput()), getOrder()));
}

LogicalResult CoreSliceOp::verify() { return verifyWindow(*this); }

LogicalResult CoreIotaOp::verify() { return verifyAxes(*this, getAxisAttr().getInt(), *this); }

LogicalResult CoreUpdateOp::verify() {
  if (getAdds() && !getBase())
    return emitOpError("needs a base to add to");
  return success(succeeded(verifyWindow(*this)) &&
                 (!getBase() || succeeded(verifyResultShape(*this, shapeOf(getBase())))));
}

LogicalResult CoreGatherOp::verify() {
  ArrayRef<int64_t> from = shapeOf(getInput()), indices = shapeOf(getIndices());
  if (getAxis() >= from.size() || getBatchAxes() > std::min<size_t>(getAxis(), indices.size()))
    return emitOpError("needs an axis of its input, which comes after the batch axes");
  return verifyResultShape(
      *this, llvm::to_vector(llvm::concat<const int64_t>(from.take_front(getAxis()),
                                                         indices.drop_front(getBatchAxes()),
                                                         from.drop_front(getAxis() + 1))));
}

LogicalResult CoreReduceOp::verify() {
  if (failed(verifyAxes(*this, getAxes(), getInput())))
    return failure();
  SmallVector<int64_t> kept;
  for (auto [axis, size] : llvm::enumerate(shapeOf(getInput())))
    if (!llvm::is_contained(getAxes(), axis))
      kept.push_back(size);
  return verifyResultShape(*this, kept);
}

LogicalResult CoreMatmulOp::verify() {
  ArrayRef<int64_t> left = shapeOf(getLhs()), right = shapeOf(getRhs());
  if (left.size() < 2 || left.size() != right.size() ||
      !llvm::equal(left.drop_back(2), right.drop_back(2), mayBeEqual) ||
      !mayBeEqual(left.back(), right.end()[-2]))
    return emitOpError("needs matrices with equal batch sizes, and as many columns on the left as "
                       "rows on the right");
  SmallVector<int64_t> shape(left);
  shape.back() = right.back();
  return verifyResultShape(*this, shape);
}

LogicalResult CoreConvolveOp::verify() {
  int64_t rank = std::ssize(getStrides()) + 3;
  if (getDilations().size() != getStrides().size() || rankOf(getInput()) != rank ||
      rankOf(getFilters()) != rank || rankOf(*this) != rank)
    return emitOpError("needs a stride and a dilation for each spatial axis, and three more axes");
  return success();
}

void addCoreOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/CoreOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/CoreOps.cpp.inc"
