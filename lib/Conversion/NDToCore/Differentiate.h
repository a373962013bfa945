// Reverse-mode differentiation of core `nd` code.
#pragma once

#include "piton/Dialect/ND/IR/Graph.h"

namespace piton::nd {

/// The ops between two others of one block, and the values among theirs that are watched.
struct Recording {
  Operation *start = nullptr, *end = nullptr;
  SmallVector<Value> watched;
};

/// Builds the gradient of a target for each source, given as names for it of which the first that
/// was recorded counts. An unconnected source gets a null tensor. A failure has been reported.
FailureOr<Tensors> differentiate(const Recording &recording, const Tensor &target,
                                 const Tensor &seed, ArrayRef<SmallVector<Value, 2>> sources);

} // namespace piton::nd
