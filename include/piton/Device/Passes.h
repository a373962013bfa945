// The passes from fused kernels to `lt` kernels, and from those to what a device can run.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace piton::device {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "piton/Device/Passes.h.inc"

} // namespace piton::device
