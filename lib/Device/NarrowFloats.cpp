// Python's floats, for a device that has no `f64`.

#include "NarrowFloats.h"

namespace piton::device {

static bool isWide(Value value) { return value.getType().isF64(); }

static bool fitsF32(Value value) {
  if (APFloat number(0.0); matchPattern(value, m_ConstantFloat(&number))) {
    bool isInexact = false;
    number.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &isInexact);
    return !isInexact;
  }
  Operation *op = value.getDefiningOp();
  return !isWide(value) || isa_and_present<arith::ExtFOp>(op) ||
         (isa_and_present<arith::NegFOp, math::AbsFOp>(op) && fitsF32(op->getOperand(0)));
}

/// One op on numbers that fit `f32` gives the same there as it does in `f64`, rounded.
static bool needsWideOperand(Operation *op) {
  return !isa<arith::TruncFOp>(op) && !llvm::all_of(op->getOperands(), fitsF32);
}

void narrowFloats(func::FuncOp kernel) {
  SmallVector<Operation *> ops;
  kernel.getBody().walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  auto showsBits = [](Operation *op) {
    return isa<arith::BitcastOp, memref::LoadOp, memref::StoreOp>(op) &&
           (llvm::any_of(op->getOperands(), isWide) || llvm::any_of(op->getResults(), isWide));
  };
  if (kernel.getNumResults() != 0 || !kernel.getBody().hasOneBlock() ||
      llvm::any_of(ops, showsBits))
    return;
  if (auto *inexact = llvm::find_if(ops, needsWideOperand); inexact != ops.end())
    emitWarning((*inexact)->getLoc(),
                "this computes in 64-bit floats, which the device lacks; the C++ uses "
                "float, so the result may be less precise");
  Type f32 = Float32Type::get(kernel.getContext());
  auto narrow = [&](ValueRange values) {
    for (Value value : llvm::make_filter_range(values, isWide))
      value.setType(f32);
  };
  narrow(kernel.getArguments());
  kernel.setType(FunctionType::get(kernel.getContext(), kernel.front().getArgumentTypes(), {}));
  for (Operation *op : ops) {
    if (auto constant = dyn_cast<arith::ConstantOp>(op); constant && isWide(constant))
      constant.setValueAttr(
          FloatAttr::get(f32, cast<FloatAttr>(constant.getValue()).getValueAsDouble()));
    narrow(op->getResults());
    for (Region &region : op->getRegions())
      narrow(region.getArguments());
    if (isa<arith::ExtFOp, arith::TruncFOp>(op) &&
        op->getOperand(0).getType() == op->getResult(0).getType()) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  }
}

} // namespace piton::device
