// Turns tile ops into code on vector registers.
#pragma once

#include "piton/Codegen/Target.h"

namespace piton {

/// With `scalar`, a register holds one element.
void vectorizeTiles(ModuleOp module, const Target &target, bool scalar);

} // namespace piton
