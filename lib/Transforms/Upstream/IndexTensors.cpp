// In memory an `index` is an `i64`, and later passes know only the latter.

#include "Expansions.h"

namespace piton::upstream {

static Type widened(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getElementType().isIndex()
             ? tensor.clone(IntegerType::get(type.getContext(), 64))
             : type;
}

/// `e` builds right after the element.
static void widenElement(Emitter &e, Value element) {
  if (!element.getType().isIndex())
    return;
  element.setType(e.getI64Type());
  e.setInsertionPointAfterValue(element);
  auto cast = arith::IndexCastOp::create(e, e.getIndexType(), element);
  element.replaceAllUsesExcept(cast, cast);
}

static void widenOperands(Emitter &e, Operation *op) {
  e.setInsertionPoint(op);
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isIndex())
      operand.set(arith::IndexCastOp::create(e, e.getI64Type(), operand.get()));
}

static void widenElementsOf(Operation *op) {
  Emitter e(op);
  if (isa<tensor::ExtractOp>(op)) {
    widenElement(e, op->getResult(0));
  } else if (isa<tensor::FromElementsOp, linalg::YieldOp>(op)) {
    widenOperands(e, op);
  } else if (isa<linalg::GenericOp>(op)) {
    for (Value element : op->getRegion(0).getArguments())
      widenElement(e, element);
    widenOperands(e, op);
  } else if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
    if (auto contents = dyn_cast<DenseElementsAttr>(constant.getValue());
        contents && contents.getType() != constant.getType())
      constant.setValueAttr(
          contents.mapValues(e.getI64Type(), [](const APInt &number) { return number; }));
  }
}

void widenIndexTensors(func::FuncOp function) {
  bool hasAny = false;
  SmallVector<Operation *> ops;
  function.walk([&](Operation *op) {
    SmallVector<Value> values(op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(values, region.getArguments());
    for (Value value : values) {
      hasAny |= widened(value.getType()) != value.getType();
      value.setType(widened(value.getType()));
    }
    ops.push_back(op);
  });
  if (!hasAny)
    return;
  llvm::for_each(ops, widenElementsOf);
  function.setType(FunctionType::get(function.getContext(),
                                     llvm::map_to_vector(function.getArgumentTypes(), widened),
                                     llvm::map_to_vector(function.getResultTypes(), widened)));
}

} // namespace piton::upstream
