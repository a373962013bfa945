// Whether some dispatches can run as a chain, in which each takes the same few slabs in turn.
//
// A slab is a piece of a kernel's work that stands alone: a row of a product or of a reduction, one
// scan, a plane of a scatter, or an element. The slabs of the first stage are the chain's rows.
#pragma once

#include "piton/TensorOpt/LoopNest.h"

namespace piton::kernel {

struct Slabs {
  /// `ofMatrix` is the rows of each matrix of a product, and for any other kernel is `all`.
  Polynomial all, ofMatrix;
};
/// Nothing if the kernel cannot be a stage of a chain.
std::optional<Slabs> slabsOf(FusedKernelOp kernel, const LoopNest *nest, Symbols &symbols);

/// A dispatch, and what its kernel does.
class Stage {
public:
  /// Null, after an error, if the kernel cannot be read.
  static std::unique_ptr<Stage> of(DispatchOp dispatch, SymbolTable &table, Symbols &outer);

  Strategy strategy() { return kernel.getScheduleAttr().getStrategy(); }
  /// In the symbols of the dispatch's own function.
  std::optional<Slabs> slabs();
  /// Whether its slabs take equal shares of a tensor that it reads or gives, in order.
  bool walksInStep(Value tensor);
  /// The dispatch's operand that a load of the kernel reads.
  Value operandOf(const Node *load) { return dispatch->getOperand(argumentOf(load)); }

  DispatchOp dispatch;
  FusedKernelOp kernel;
  /// Null if the kernel's op works in order.
  std::unique_ptr<LoopNest> nest;

private:
  Stage(DispatchOp dispatch, FusedKernelOp kernel, Symbols &outer)
      : dispatch(dispatch), kernel(kernel), outer(outer) {}
  std::optional<Polynomial> translate(const Polynomial &number);
  bool walksInStep(const Polynomial &position, ArrayRef<Loop> loops, Value tensor);

  Symbols symbols, &outer;
};

bool formsChain(ArrayRef<Stage *> stages);

} // namespace piton::kernel
