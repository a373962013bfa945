// Which object each pointer of a flattened kernel points into.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"

namespace piton::ascendc {

/// An object is a parameter, a variable, a global, or the "pointer" call for a local buffer.
class Provenance {
public:
  using Objects = llvm::SmallSetVector<llvm::Value *, 4>;

  explicit Provenance(llvm::Function &kernel) : kernel(kernel) {}

  /// The one object that a pointer is known to come from, or null.
  llvm::Value *objectOf(llvm::Value *pointer);
  /// All that it may come from.
  Objects candidatesOf(llvm::Value *pointer);

private:
  struct Origins {
    Objects objects;
    bool mayBeNull = false, isUnknown = false;
  };

  const Origins &originsOf(llvm::Value *pointer);
  /// Those whose addresses are stored, or turned into integers.
  const Objects &escaped();

  llvm::Function &kernel;
  llvm::DenseMap<llvm::Value *, Origins> known;
  std::optional<Objects> escapedObjects;
};

} // namespace piton::ascendc
