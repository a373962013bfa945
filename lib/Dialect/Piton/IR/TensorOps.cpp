// The ops of TensorOps.td.

#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Dialect/Piton/IR/KernelOps.h"
#include "piton/Dialect/Piton/IR/RuntimeFunctions.h"

using namespace piton;

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/TensorOps.cpp.inc"

void PitonDialect::addTensorOps() {
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/Piton/IR/TensorOps.cpp.inc"
      >();
}

static size_t countDynamicSizes(TypeRange types) {
  size_t count = 0;
  for (Type type : types)
    if (auto shaped = dyn_cast<ShapedType>(type))
      count += shaped.getNumDynamicDims();
  return count;
}

LogicalResult piton::verifyResultSizes(Operation *op) {
  size_t given = cast<SizedResults>(op).getSizes().size(),
         wanted = countDynamicSizes(op->getResultTypes());
  if (given != wanted)
    return op->emitOpError("has ")
           << given << " size(s) for the " << wanted << " '?' of its results";
  return success();
}

ValueRange piton::statedSizesOf(Value tensor) {
  if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>())
    return empty.getDynamicSizes();
  auto sized = tensor.getDefiningOp<SizedResults>();
  if (!sized)
    return {};
  TypeRange earlier =
      TypeRange(sized->getResultTypes()).take_front(cast<OpResult>(tensor).getResultNumber());
  return sized.getSizes().drop_front(countDynamicSizes(earlier));
}

LogicalResult TensorReshapeOp::verify() {
  RankedTensorType from = getInput().getType(), to = getType();
  if (from.hasStaticShape() && to.hasStaticShape() && from.getNumElements() != to.getNumElements())
    return emitOpError("must keep the number of elements");
  return success();
}

LogicalResult AddSliceOp::verify() {
  if (rankOf(getSource()) != rankOf(getDest()) || rankOf(getDest()) != std::ssize(getStarts()))
    return emitOpError("needs tensors of one rank, and a start and a step for each axis");
  return success();
}

LogicalResult RunningSumOp::verify() {
  if (std::cmp_greater_equal(getAxis(), rankOf(getInput())) ||
      failed(verifyCompatibleShape(getInput().getType(), getType())))
    return emitOpError("needs an axis of its input, and a result of the same shape");
  return success();
}

LogicalResult TensorScatterOp::verify() {
  ArrayRef<int64_t> shape = getType().getShape(), indices = getIndices().getType().getShape();
  if (getAxis() >= shape.size() || getBatchAxes() > std::min<size_t>(getAxis(), indices.size()))
    return emitOpError("needs an axis of its result, which comes after the batch axes");
  if (getBase() && failed(verifyCompatibleShape(getBase().getType(), getType())))
    return emitOpError("needs a base of its result's shape");
  auto count = [](ArrayRef<int64_t> sizes) {
    return ShapedType::isDynamicShape(sizes) ? ShapedType::kDynamic
                                             : ShapedType::getNumElements(sizes);
  };
  auto wanted = llvm::to_vector(llvm::concat<const int64_t>(shape.take_front(getAxis()),
                                                            indices.drop_front(getBatchAxes()),
                                                            shape.drop_front(getAxis() + 1)));
  if (!mayBeEqual(count(wanted), count(getSlices().getType().getShape())))
    return emitOpError("needs one slice for each index");
  return success();
}

LogicalResult ArgMaxPoolOp::verify() {
  if (rankOf(getInput()) != 3 || rankOf(getValues()) != 3 ||
      getValues().getType().getShape() != getIndices().getType().getShape())
    return emitOpError("needs an input of rank 3, and two results of one shape of that rank");
  if (llvm::min_element(getWindow())[0] < 1 || llvm::min_element(getStride())[0] < 1 ||
      llvm::min_element(getPadding())[0] < 0)
    return emitOpError("needs a window and a stride of at least 1, and no padding below 0");
  return success();
}

LogicalResult ComputeOp::verify() {
  return verifyTensorCall(*this, getCallee(), getInputs().size(), getNumbers().size());
}

LogicalResult InvokeOp::verify() {
  return verifyTensorCall(*this, getCallee(), getInputs().size(), getNumbers().size());
}

LogicalResult RunBlocksOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto function = symbols.lookupNearestSymbolFrom<func::FuncOp>(*this, getFunctionAttr());
  if (!function || function.getNumArguments() != getInputs().size() ||
      getOutputs().size() != getNumResults())
    return emitOpError(
        "needs a function with an argument for each input, and a result for each output");
  return success();
}
