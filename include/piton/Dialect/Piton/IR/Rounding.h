// Conversions between element types, in every rounding mode.
#pragma once

#include "piton/Dialect/Piton/IR/Expr.h"

namespace piton {

enum class Rounding : uint8_t { NearestEven, NearestAway, Down, Up, TowardsZero, Odd };

/// The float's integral neighbour.
Expr roundToIntegral(const Expr &x, Rounding rounding);

/// Rounds once. A finite value out of range becomes the nearest finite one; in an integer,
/// infinities become the limits, and NaN becomes 0. `target` may be an unsigned type.
Expr convertSaturating(const Expr &x, Type target, Rounding rounding);

} // namespace piton
