// The one table of costs, which fusion, tiling and unrolling all go by. Its unit is the time of a
// simple instruction on one register.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/Operation.h"

namespace piton {

/// Of a maths function, or an integer division.
inline constexpr int64_t kSlowOpCost = 12;
/// Of a load or a store that goes beyond the first cache.
inline constexpr int64_t kMemoryCost = 3;

/// Of an op on scalars, or on one lane of a loop over lanes.
int64_t costOf(Operation *op);

} // namespace piton
