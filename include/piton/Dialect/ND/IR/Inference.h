// What is known of an op's results, given what is known of its operands' contents.
#pragma once

#include "piton/Dialect/ND/IR/NDDialect.h"

namespace piton::nd {

struct InferredResult {
  Type type;
  /// Those of a small integer tensor that is worked out at compile time, in whole or in part.
  SmallVector<std::optional<int64_t>> elements;
};

/// The contents of an operand count if it is an `arith.constant` or a `tensor.from_elements`. The
/// op's own results only give their number and their element types, where its operands leave those
/// open. It has no regions, and its block is left with unused ops. A failure has been reported.
FailureOr<SmallVector<InferredResult>> inferFromContents(Operation *op);

} // namespace piton::nd
