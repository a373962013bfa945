// Puts the kernels that groups of ops become into the module, and their dispatches into a function.
#pragma once

#include "Fusion.h"

namespace piton::kernel {

/// The module's new kernels, of which no two are equal.
class KernelTable {
public:
  /// The kernels' names are the prefix and a number.
  KernelTable(ModuleOp module, StringRef prefix) : table(module), prefix(prefix) {}

  /// Has a dispatch give the tensors that each group stores, and erases the ops that are left idle.
  void replaceByDispatches(func::FuncOp function, ArrayRef<Group> groups, Symbols &symbols);

  SymbolTable table;

private:
  /// Gives an equal kernel, or else adds this one ahead of the function.
  FusedKernelOp intern(OwningOpRef<FusedKernelOp> kernel, func::FuncOp function);

  StringRef prefix;
  DenseMap<llvm::hash_code, SmallVector<FusedKernelOp, 1>> byHash;
  int64_t count = 0;
};

bool mayFault(FusedKernelOp kernel);

} // namespace piton::kernel
