// The passes that work on `lt` ops.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton::lt {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/Dialect/LT/Transforms/Passes.h.inc"

/// What an `lt.alloc` or `lt.queue` is known to take of the Unified Buffer; 0 for any other op.
int64_t staticBytesOf(Operation *op);

} // namespace piton::lt
