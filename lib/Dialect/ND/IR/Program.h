// The expansions that the definitions in ProgramOps.td call.
#pragma once

#include "piton/Dialect/ND/IR/ProgramOps.h"

namespace piton::nd {

/// The folds; with `stacks`, a scan.
Items accumulate(Expansion &op, bool isReversed, bool stacks);
/// `holds` compares the two operands, as `symbol` says.
Items assertAll(Expansion &op, const Tensor &holds, StringRef symbol);
Items callHost(Expansion &op);

} // namespace piton::nd
