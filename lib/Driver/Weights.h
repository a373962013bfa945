// Large constants reach the code as blocks of bytes, since LLVM handles any other type one element
// at a time.
#pragma once

#include "piton/Driver/Backend.h"

namespace piton {

/// A global of a lowered module, whose bytes belong to its MLIR context.
struct Weight {
  std::string symbol;
  ArrayRef<char> bytes;
};

/// Makes the globals that hold a resource or a large constant mere declarations.
SmallVector<Weight> detachWeights(ModuleOp lowered);
/// Defines them again, as bytes.
void embedWeights(llvm::Module &module, ArrayRef<Weight> weights);

/// Makes the globals that hold a resource declarations for good, and lists them on the module. The
/// object file is then small, and so is its entry in the cache.
void leaveResourcesOut(ModuleOp lowered);
/// Moves the resources that were left out into memory of their own.
SmallVector<LoadedCode::Data> takeResources(ModuleOp lowered);

} // namespace piton
