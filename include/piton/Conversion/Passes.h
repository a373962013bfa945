// The passes that lower one dialect to another.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/Conversion/Passes.h.inc"

/// Whether an op, or one inside it, is of `nd` or has a tensor.
bool usesTensors(Operation *op);
// What `--nd-decompose` and `--convert-nd-to-linalg` do; nothing if it has been done.
LogicalResult decomposeND(ModuleOp module, bool plain);
LogicalResult convertNDToLinalg(ModuleOp module, bool plain);

} // namespace piton
