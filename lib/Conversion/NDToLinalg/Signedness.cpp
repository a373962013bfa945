// `arith` has no unsigned types, so from here on tensors have none.

#include "Signedness.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/DialectResourceBlobManager.h"

namespace piton::nd {

static Type signlessElement(Type type) {
  return type.isUnsignedInteger()
             ? IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth())
             : type;
}

static Type signless(Type type) {
  if (auto stack = dyn_cast<StackType>(type))
    return StackType::get(type.getContext(), signless(stack.getEntryType()));
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.clone(signlessElement(tensor.getElementType())) : type;
}

static void convertContents(arith::ConstantOp constant) {
  auto type = cast<ShapedType>(constant.getType());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(constant.getValue()))
    constant.setValueAttr(DenseResourceElementsAttr::get(type, resource.getRawHandle()));
  else
    constant.setValueAttr(
        cast<DenseElementsAttr>(constant.getValue()).bitcast(type.getElementType()));
}

/// Scalars outside a body keep their types, which `lt` ops go by.
static void castElements(Operation *op) {
  OpBuilder builder(op);
  auto castTo = [&](Type type, Value value) {
    return UnrealizedConversionCastOp::create(builder, op->getLoc(), type, value);
  };
  if (isa<tensor::FromElementsOp, linalg::FillOp, linalg::GenericOp, linalg::YieldOp>(op))
    for (OpOperand &operand : op->getOpOperands())
      if (Type type = operand.get().getType(); type.isUnsignedInteger())
        operand.set(castTo(signlessElement(type), operand.get()).getResult(0));
  if (auto extract = dyn_cast<tensor::ExtractOp>(op);
      extract && extract.getType().isUnsignedInteger()) {
    builder.setInsertionPointAfter(op);
    UnrealizedConversionCastOp restored = castTo(extract.getType(), extract);
    extract.getResult().setType(signlessElement(extract.getType()));
    extract.getResult().replaceAllUsesExcept(restored.getResult(0), restored);
  }
}

DenseSet<Value> dropSignedness(func::FuncOp function) {
  DenseSet<Value> changed;
  auto convert = [&](Value value) {
    Type type = signless(value.getType());
    if (type.isUnsignedInteger() && value.getParentRegion()->getParentOfType<linalg::LinalgOp>())
      type = signlessElement(type);
    if (type != value.getType()) {
      value.setType(type);
      changed.insert(value);
    }
  };
  function.walk([&](Operation *op) {
    llvm::for_each(op->getResults(), convert);
    for (Region &region : op->getRegions())
      llvm::for_each(region.getArguments(), convert);
    if (auto constant = dyn_cast<arith::ConstantOp>(op); constant && changed.contains(constant))
      convertContents(constant);
  });
  function.walk(castElements);
  function.setType(FunctionType::get(function.getContext(), function.front().getArgumentTypes(),
                                     llvm::map_to_vector(function.getResultTypes(), signless)));
  return changed;
}

void dropCastsOfSignedness(func::FuncOp function) {
  function.walk([](UnrealizedConversionCastOp cast) {
    if (!llvm::equal(cast.getOperandTypes(), cast.getResultTypes()))
      return;
    cast.replaceAllUsesWith(cast.getOperands());
    cast.erase();
  });
}

} // namespace piton::nd
