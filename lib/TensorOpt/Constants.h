// Finds the values of a function that are the same in every call.
#pragma once

#include "piton/Dialect/Piton/IR/PitonOps.h"

namespace piton::kernel {

class Constants {
public:
  explicit Constants(func::FuncOp function);

  /// Whether it is a constant tensor, or is computed from one and is no larger.
  bool isWeight(Value tensor) const { return isWithin(tensor, 1); }
  /// Whether it is best computed once, and kept.
  bool isWorthKeeping(Value tensor) const;

private:
  void note(Operation *op);
  bool isWithin(Value tensor, int64_t growth) const;

  /// For each such value, the elements of the largest constant behind it. A splat counts as none.
  DenseMap<Value, int64_t> sources;
};

} // namespace piton::kernel
