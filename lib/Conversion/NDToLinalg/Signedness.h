// `arith` has no unsigned types, so from here on tensors have none.
#pragma once

#include "piton/Dialect/Piton/IR/PitonOps.h"

namespace piton::nd {

/// Gives the values that were unsigned.
DenseSet<Value> dropSignedness(func::FuncOp function);
/// Removes the casts that now change nothing.
void dropCastsOfSignedness(func::FuncOp function);

} // namespace piton::nd
