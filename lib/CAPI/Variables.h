// How the host reaches a program's variables.
#pragma once

#include "piton/Dialect/Piton/IR/PitonOps.h"

namespace piton::capi {

/// What keeps its contents from call to call.
SmallVector<Operation *> findVariables(ModuleOp module);

/// Adds a function that reads an `nd.variable` or a `memref.global`, or one that sets it, and gives
/// its name.
std::string addAccessor(Operation *variable, bool writes, SymbolTable &symbols);

} // namespace piton::capi
