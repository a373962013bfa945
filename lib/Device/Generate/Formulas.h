// The scalar functions that the device lacks, in terms of those that it has.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace piton::device {

/// Replaces the op by its formula, if it has one.
void expandFormula(Operation *op);
/// The same for conversions alone, which the scalar unit lacks too.
void expandConversion(arith::SIToFPOp op);

} // namespace piton::device
