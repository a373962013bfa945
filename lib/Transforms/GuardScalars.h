// What the guards of scalar ops share, whether they stand at the op or ahead of a `linalg.generic`.
#pragma once

#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Dialect/Piton/IR/Ranges.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace piton {

inline bool isSignedDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp, arith::FloorDivSIOp>(op);
}

inline bool isDivision(Operation *op) {
  return isSignedDivision(op) || isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op);
}

inline Message dividesByZero() { return {"divides by zero", "test the divisor first"}; }

inline Message failureOf(cf::AssertOp assertion) {
  return {"failed: {0}", "", {assertion.getMsg().split('\0').first}};
}

} // namespace piton
