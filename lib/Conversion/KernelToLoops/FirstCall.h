// The work on constants, which only the first call of a program does.
#pragma once

#include "RightFactor.h"

namespace piton::kernel {

class FirstCall {
public:
  FirstCall(ModuleOp module, SymbolTable &symbols, const Target &target)
      : module(module), symbols(symbols), target(target) {}

  /// Builds code that runs unless an earlier call, or an earlier place, has filled this room.
  void fillOnce(Emitter &e, memref::GlobalOp room, function_ref<void()> fill);
  /// The panels of a right factor whose numbers are all known; or null, unless it lies in a
  /// constant.
  Value panelsOf(Emitter &e, Value buffer, const RightFactor &factor);
  /// Gives back the memory of each global after the last code that reads it, if that runs only
  /// once.
  void discardSpentGlobals();

private:
  func::FuncOp packerFor(Emitter &e, const RightFactor &factor, Attribute layout);

  ModuleOp module;
  SymbolTable &symbols;
  const Target &target;
  /// By room.
  DenseMap<memref::GlobalOp, memref::GlobalOp> flags;
  /// The room that each branch fills.
  DenseMap<Operation *, memref::GlobalOp> fillers;
  /// By constant and layout; and by layout.
  DenseMap<std::pair<memref::GlobalOp, Attribute>, memref::GlobalOp> panels;
  DenseMap<Attribute, func::FuncOp> packers;
};

} // namespace piton::kernel
