// The passes on a program as the user wrote it, in any mix of dialects.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton {

enum class InlineScope : uint8_t { All, Tensors, Tapes };

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/Transforms/Passes.h.inc"

} // namespace piton
