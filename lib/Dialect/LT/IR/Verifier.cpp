// Verifies an op against its own description.

#include "piton/Dialect/LT/IR/Footprint.h"

using namespace piton;
using namespace piton::lt;

namespace {

/// Reports the first rule that literals and static lengths break.
class StaticFootprint : public LiteralFootprint {
public:
  explicit StaticFootprint(KernelOp op) : LiteralFootprint(op) {
    isAllKnown =
        op.getNumbers().empty() && keyword("mask").empty() && keyword("count").empty() &&
        llvm::none_of(op->getOperands(), [](Value operand) {
          return isView(operand.getType()) && ShapedType::isDynamic(staticLengthOf(operand));
        });
  }

  void require(const Expr &holds, Fault fault, const Message &message,
               const GlobalPlace &) override {
    bool isRefused = fault == Fault::Type || fault == Fault::Range ||
                     (isAllKnown && (fault == Fault::Parameter || fault == Fault::Bounds));
    if (hasFailed || !isRefused || !holds.isFalse())
      return;
    hasFailed = true;
    Exprs unused;
    InFlightDiagnostic error = op->emitOpError(message.render(message.text, unused));
    error << " [" << faultName(fault) << " fault]";
    error.attachNote() << message.render(message.hint, unused);
  }

  bool hasFailed = false;

private:
  bool isAllKnown;
};

} // namespace

LogicalResult lt::verifyKernelOp(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs())
    if (!attribute.getName().strref().contains('.'))
      return op->emitOpError("has no attribute '")
             << attribute.getName().strref() << "'; the only one is manual_sync, on lt.alloc";
  auto kernelOp = cast<KernelOp>(op);
  if (failed(verifyClauses(kernelOp)))
    return failure();
  StaticFootprint footprint(kernelOp);
  kernelOp.describe(footprint);
  if (!footprint.hasFailed)
    footprint.requireValidAccesses();
  return failure(footprint.hasFailed);
}
