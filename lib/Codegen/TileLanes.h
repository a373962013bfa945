// Splits loops with masks or strides into repeats.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton {

/// What `--piton-tile-lanes` does.
void tileLanes(ModuleOp module);

} // namespace piton
