// The formulas of the random ops, for one element. All bits are in an `i64`.
#pragma once

#include "piton/Dialect/Piton/IR/Expr.h"

namespace piton::nd {

/// Threefry-2x32 with 20 rounds (Salmon and others, 2011). The low half of each number is word 0.
Expr threefry(const Expr &key, const Expr &counter);

Expr bitsToUniform(const Expr &bits, Type real);
Expr bitsToNormal(const Expr &bits, Type real);
Expr bitsBelow(const Expr &bits, const Expr &limit);

} // namespace piton::nd
