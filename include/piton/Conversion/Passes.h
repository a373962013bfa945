// The passes that lower one dialect to another.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/Conversion/Passes.h.inc"

} // namespace piton
