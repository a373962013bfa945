// Keeps the names that MLIR's parser forgets, for reports.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace piton {

/// Puts the name of each function's arguments, and of each local buffer, into its location. With
/// `namesAll`, it names the results and region arguments of all ops without tensors too.
void nameValuesAsInSource(mlir::ModuleOp module, llvm::SourceMgr &sources, bool namesAll = false);

} // namespace piton
