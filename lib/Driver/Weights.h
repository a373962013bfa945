// Large constants reach the code as blocks of bytes, since LLVM handles any other type one element
// at a time. So does the room for what the first call computes from them.
#pragma once

#include "piton/Driver/Backend.h"

namespace piton {

/// A global of a lowered module, whose contents belong to its MLIR context.
struct Weight {
  std::string symbol;
  int64_t size = 0;
  /// Empty if it is uninitialized.
  ArrayRef<char> contents = {};
};

/// Makes the globals that hold a resource, or are large, mere declarations.
SmallVector<Weight> detachWeights(ModuleOp lowered);
/// Defines them again, as bytes.
void embedWeights(llvm::Module &module, ArrayRef<Weight> weights);

/// Makes the globals that come from a resource, or are large and uninitialized, declarations for
/// good, and lists them on the module. The object file is then small, and so is its entry in the
/// cache.
void leaveResourcesOut(ModuleOp lowered);
/// Gives the globals that were left out memory of their own, and moves the resources there.
llvm::Expected<LoadedCode::Data> takeResources(ModuleOp lowered);

} // namespace piton
