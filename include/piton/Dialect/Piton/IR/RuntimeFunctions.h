// Checks calls of the runtime against the signatures in Runtime/Functions.def.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/Operation.h"

namespace piton {

/// The op's operands and results are those of the function.
LogicalResult verifyRuntimeCall(Operation *op, StringRef callee);
/// The op passes so many tensors and numbers, and its results are those of the function.
LogicalResult verifyTensorCall(Operation *op, StringRef callee, size_t inputs, size_t numbers);

} // namespace piton
