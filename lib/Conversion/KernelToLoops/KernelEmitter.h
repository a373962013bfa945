// Builds the code of a kernel, whatever its strategy.
#pragma once

#include "RightFactor.h"

#include "llvm/ADT/SmallBitVector.h"

namespace piton::kernel {

class KernelEmitter {
public:
  /// Null, after an error, if the kernel's schedule does not suit it.
  static std::unique_ptr<KernelEmitter> read(FusedKernelOp kernel, SymbolTable &table,
                                             const Target &target);

  /// If an argument is read only as a right factor, and all about that is known.
  std::optional<RightFactor> factorAt(unsigned argument);
  /// `operands` has a buffer for each tensor, and those that are `packed` hold a factor's panels.
  void emit(Emitter &e, ValueRange operands, const llvm::SmallBitVector &packed);

private:
  struct StageEmitter {
    DispatchOp dispatch;
    std::unique_ptr<KernelEmitter> kernel;
  };

  KernelEmitter(FusedKernelOp kernel, const Target &target) : kernel(kernel), target(target) {}
  FailureOr<bool> readOps(Strategy strategy);
  FailureOr<bool> readStages(Strategy strategy, SymbolTable &table);
  /// Of a product.
  unsigned rightArgument() const { return argumentOf(nest->rightFactor()); }
  void emitOps(KernelContext &context);

  // In Stages.cpp.
  KernelContext contextOf(StageEmitter &stage, KernelContext &outer,
                          const llvm::SmallBitVector &packed,
                          const DenseMap<Value, Value> &between);
  void emitTogether(KernelContext &context, const llvm::SmallBitVector &packed);
  void emitChain(KernelContext &context, const llvm::SmallBitVector &packed);

  FusedKernelOp kernel;
  const Target &target;
  Symbols symbols;
  /// A kernel has a nest, or stages, or else one op that works in order.
  std::unique_ptr<LoopNest> nest;
  SmallVector<StageEmitter> stages;
};

} // namespace piton::kernel
