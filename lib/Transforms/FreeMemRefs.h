// Frees the memrefs that have outlived the region that made them.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton {

/// A memref cannot be stored, so it is dead once its loop iteration or its call ends without
/// passing it on. Freeing it there trusts no `memref.dealloc`, and needs none.
void freeDeadMemRefs(ModuleOp module);

} // namespace piton
