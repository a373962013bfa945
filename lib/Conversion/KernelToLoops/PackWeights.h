// Has the constant right factor of a product packed ahead of the run.
#pragma once

#include "piton/Codegen/Panels.h"
#include "piton/TensorOpt/LoopNest.h"

namespace piton::kernel {

class WeightPacker {
public:
  explicit WeightPacker(ModuleOp module) : module(module), symbols(module) {}

  /// If every dispatch has a constant for the right factor, makes each pass its panels instead.
  bool pack(const LoopNest &nest, ScheduleAttr schedule, ArrayRef<DispatchOp> dispatches);
  /// Records the panels on the module, and erases the constants that only they needed.
  void finish();

private:
  memref::GlobalOp constantAt(Value buffer);
  memref::GlobalOp panelsOf(memref::GlobalOp constant, const PanelLayout &layout);

  ModuleOp module;
  SymbolTable symbols;
  llvm::MapVector<std::pair<memref::GlobalOp, Attribute>, memref::GlobalOp> panels;
};

} // namespace piton::kernel
