// Large constants reach the code as blocks of bytes, since LLVM handles any other type one element
// at a time. The panels of constant matrices are packed on the way.
#pragma once

#include "piton/Codegen/Panels.h"
#include "piton/Driver/Backend.h"

namespace piton {

/// A global of a lowered module, whose contents belong to its MLIR context.
struct Weight {
  int64_t size() const { return layout ? layout->packedBytes() : std::ssize(contents); }
  void copyTo(char *bytes) const;

  std::string symbol;
  ArrayRef<char> contents;
  std::optional<PanelLayout> layout;
};

/// Makes the globals that hold a resource, a large constant or panels mere declarations.
SmallVector<Weight> detachWeights(ModuleOp lowered);
/// Defines them again, as bytes.
void embedWeights(llvm::Module &module, ArrayRef<Weight> weights);

/// Makes the globals that come from a resource declarations for good, and lists them on the module.
/// The object file is then small, and so is its entry in the cache.
void leaveResourcesOut(ModuleOp lowered);
/// Moves the resources that were left out into memory of their own.
llvm::Expected<LoadedCode::Data> takeResources(ModuleOp lowered);

} // namespace piton
