// The upstream ops and types that a program may use.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton {

/// Fails at the first op or type that Piton could not run safely.
LogicalResult admitProgram(ModuleOp module);
/// Refuses an upstream op whose tensors or memrefs are not dense arrays of real numbers, or whose
/// indexing maps cannot be computed.
LogicalResult admitNumbers(Operation *op);

} // namespace piton
