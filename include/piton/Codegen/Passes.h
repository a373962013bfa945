// The back end's passes, which all front ends share.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/Codegen/Passes.h.inc"

/// Whether a block of the module's kernels may wait for another.
bool synchronizes(ModuleOp module);

} // namespace piton
