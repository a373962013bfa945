// How a pass refuses a program that an earlier pass has not seen.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton {

/// Fails at the first op that `isEarly`, and names the pass that deals with such ops.
LogicalResult requireEarlierPass(Operation *root, StringRef pass,
                                 function_ref<bool(Operation *)> isEarly);
/// Folding or lowering a program that has no guards yet would lose its faults.
LogicalResult requireGuards(ModuleOp module);

/// Refuses a tensor that has no rank, is a constant that is not dense, or is in a function that is
/// not one block.
LogicalResult requireDenseTensors(Operation *root);

} // namespace piton
