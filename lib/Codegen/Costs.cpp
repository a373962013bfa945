// The one table of costs.

#include "piton/Codegen/Costs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace piton;

static constexpr int64_t kDivisionCost = 4;

int64_t piton::costOf(Operation *op) {
  if (isa<arith::ConstantOp, arith::BitcastOp>(op))
    return 0;
  if (isa<arith::DivFOp, math::SqrtOp>(op))
    return kDivisionCost;
  if (isa<math::AbsFOp, math::AbsIOp, math::CopySignOp, math::FmaOp, math::FloorOp, math::CeilOp,
          math::TruncOp, math::RoundEvenOp>(op))
    return 1;
  bool isSlow =
      isa<math::MathDialect>(op->getDialect()) ||
      isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp, arith::RemFOp>(op);
  return isSlow ? kSlowOpCost : 1;
}
