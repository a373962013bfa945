// The passes from `linalg` on tensors to scheduled kernels on buffers.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/TensorOpt/Passes.h.inc"

} // namespace piton
