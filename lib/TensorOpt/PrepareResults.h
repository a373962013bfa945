// Gives each `linalg.generic` one result, with an axis for each parallel loop, where that can be.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::kernel {

/// Gives an op for each result that is used, or the op itself if its results need each other.
SmallVector<linalg::GenericOp> splitResults(linalg::GenericOp op);
/// Takes the axes that a reduction keeps, with a size of 1, out of the op's one result.
void dropKeptAxes(linalg::GenericOp op);
/// Whether it has one result, whose axes are its parallel loops.
bool hasPlainResult(linalg::LinalgOp op);

} // namespace piton::kernel
