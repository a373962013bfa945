// Walks over an op and all the ops in it.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/Iterators.h"
#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace piton {

/// Listed ahead, so that they can be rewritten.
template <typename Op>
SmallVector<Op> opsIn(Operation *root) {
  SmallVector<Op> ops;
  root->walk([&](Op op) { ops.push_back(op); });
  return ops;
}

/// The root itself counts.
inline bool containsOp(Operation *root, function_ref<bool(Operation *)> test) {
  return root->walk([&](Operation *op) { return WalkResult(failure(test(op))); }).wasInterrupted();
}

inline void eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && isOpTriviallyDead(op))
      op->erase();
  });
}

} // namespace piton
