// What passes ask of any tensor: where it comes from, its sizes, and its elements in memory.

#include "piton/Dialect/Piton/IR/KernelOps.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

using namespace piton;

bool piton::hasTensors(Operation *op) {
  if (auto function = dyn_cast<func::FuncOp>(op))
    return llvm::any_of(function.getArgumentTypes(), isTensorOrStack);
  return isa<ComputeOp, InvokeOp, RunBlocksOp>(op) ||
         llvm::any_of(op->getOperandTypes(), isTensorOrStack) ||
         llvm::any_of(op->getResultTypes(), isTensorOrStack);
}

Value piton::originOf(Value tensor) {
  while (auto reshape = tensor.getDefiningOp<TensorReshapeOp>())
    tensor = reshape.getInput();
  return tensor;
}

Value piton::destinationOf(Value tensor) {
  if (auto structured = tensor.getDefiningOp<DestinationStyleOpInterface>())
    return structured.getTiedOpOperand(cast<OpResult>(tensor))->get();
  if (auto dispatch = tensor.getDefiningOp<DispatchOp>())
    return dispatch.getOutputs()[cast<OpResult>(tensor).getResultNumber()];
  return {};
}

Exprs piton::sizesOf(Emitter &e, Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  while (!type.hasStaticShape() && destinationOf(tensor))
    tensor = destinationOf(tensor);

  ValueRange stated = statedSizesOf(tensor);
  OpBuilder::InsertionGuard restore(e);
  e.setInsertionPointAfterValue(tensor);
  Exprs sizes;
  for (auto [axis, size] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(size))
      sizes.push_back(size);
    else if (stated.empty())
      sizes.push_back(e(tensor::DimOp::create(e, tensor, static_cast<int64_t>(axis))));
    else
      sizes.push_back(e(stated[type.getDynamicDimIndex(axis)]));
  }
  return sizes;
}

SmallVector<OpFoldResult> piton::mixedSizesOf(Emitter &e, Value tensor) {
  SmallVector<OpFoldResult> sizes;
  for (auto [size, fixed] :
       llvm::zip_equal(sizesOf(e, tensor), cast<ShapedType>(tensor.getType()).getShape()))
    sizes.push_back(ShapedType::isDynamic(fixed) ? OpFoldResult(e.index(size))
                                                 : e.getIndexAttr(fixed));
  return sizes;
}

Expr piton::numberOf(Emitter &e, OpFoldResult number) {
  return isa<Value>(number) ? e(cast<Value>(number)) : Expr(*getConstantIntValue(number));
}

SmallVector<Value> piton::dynamicSizes(Emitter &e, Type type, ArrayRef<Expr> sizes) {
  SmallVector<Value> open;
  for (auto [size, fixed] : llvm::zip_equal(sizes, cast<ShapedType>(type).getShape()))
    if (ShapedType::isDynamic(fixed))
      open.push_back(e.value(size));
  return open;
}

Value piton::createEmpty(Emitter &e, Type type, ArrayRef<Expr> sizes) {
  return tensor::EmptyOp::create(e, type,
                                 llvm::map_to_vector(dynamicSizes(e, type, sizes),
                                                     [&](Value size) { return e.index(e(size)); }));
}

TensorReshapeOp piton::createReshape(Emitter &e, Value tensor, Type type, ArrayRef<Expr> sizes) {
  return TensorReshapeOp::create(e, type, tensor, dynamicSizes(e, type, sizes));
}

bool piton::isLinear(AffineExpr index) {
  if (auto binary = dyn_cast<AffineBinaryOpExpr>(index))
    return (index.getKind() == AffineExprKind::Add ||
            (index.getKind() == AffineExprKind::Mul && isa<AffineConstantExpr>(binary.getRHS()))) &&
           isLinear(binary.getLHS()) && isLinear(binary.getRHS());
  return !isa<AffineSymbolExpr>(index);
}

Type piton::memoryType(Type element) {
  return element.isInteger(1) ? IntegerType::get(element.getContext(), 8) : element;
}

int64_t piton::bytesOf(Type element) { return memoryType(element).getIntOrFloatBitWidth() / 8; }

Expr piton::fromMemory(const Expr &loaded, Type element) {
  return element.isInteger(1) ? loaded != 0 : loaded;
}

Expr piton::toMemory(const Expr &value) { return value.to(memoryType(value.element())); }
