// Conversions between element types, in every rounding mode.

#include "piton/Dialect/Piton/IR/Rounding.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

using namespace piton;

Expr piton::roundToIntegral(const Expr &x, Rounding rounding) {
  switch (rounding) {
  case Rounding::NearestAway:
    return roundAway(x);
  case Rounding::Down:
    return floor(x);
  case Rounding::Up:
    return ceil(x);
  case Rounding::TowardsZero:
    return trunc(x);
  default:
    return roundEven(x);
  }
}

/// Whether a magnitude that was cut short by something greater than zero must go up by one step.
static Expr roundsAway(Rounding rounding, const Expr &isNegative,
                       function_ref<Expr()> isHalfOrMore) {
  if (rounding == Rounding::NearestAway)
    return isHalfOrMore();
  if (rounding == Rounding::TowardsZero)
    return false;
  return rounding == Rounding::Down ? isNegative : !isNegative;
}

/// Rounds to nearest, as the hardware does, and then steps to the neighbour that the mode asks for.
static Expr narrowFloat(const Expr &wide, Type target, Rounding rounding) {
  Emitter &e = wide.emitter();
  APFloat limit = APFloat::getLargest(cast<FloatType>(target).getFloatSemantics());
  Expr x = e.make<SaturateOp>(e.value(wide), e.getF64FloatAttr(limit.convertToDouble()));
  Expr nearest = x.to(target);
  if (rounding == Rounding::NearestEven)
    return nearest;
  auto magnitude = [&](const Expr &bits) { return abs(bits.bitcast(target).to(x.element())); };
  Expr cut = select(magnitude(nearest.bits()) > abs(x), nearest.bits() - 1, nearest.bits());
  Expr lost = abs(x) - magnitude(cut);
  if (rounding == Rounding::Odd)
    return select(lost > 0, cut | 1, cut).bitcast(target);
  Expr away = roundsAway(rounding, x < 0, [&] { return lost >= magnitude(cut + 1) - abs(x); });
  return select((lost > 0) & away, cut + 1, cut).bitcast(target);
}

static Expr integerToFloat(const Expr &x, Type target, Rounding rounding) {
  unsigned precision = cast<FloatType>(target).getFPMantissaWidth();
  if (rounding == Rounding::NearestEven || x.width() <= precision)
    return x.to(target);
  Expr magnitude = abs(x).asUnsigned();
  Expr step = (1 << max((x.width() - precision) - leadingZeros(magnitude), 0)).asUnsigned();
  Expr lost = magnitude & (step - 1);
  Expr away = roundsAway(rounding, x < 0, [&] { return lost >= step - lost; });
  Expr exact = (magnitude - lost + select((lost != 0) & away, step, 0)).asUnsigned().to(target);
  return select(x < 0, -exact, exact);
}

static std::pair<int64_t, int64_t> limitsOf(IntegerType type) {
  if (type.isUnsigned())
    return {0, llvm::maxUIntN(type.getWidth())};
  return {llvm::minIntN(type.getWidth()), llvm::maxIntN(type.getWidth())};
}

static Expr floatToInteger(const Expr &x, IntegerType target, Rounding rounding) {
  auto [lowest, highest] = limitsOf(target);
  Expr whole = roundToIntegral(x, rounding);
  Expr isTooHigh = whole >= static_cast<double>(highest);
  Expr atLeastLowest =
      select(whole < static_cast<double>(lowest), static_cast<double>(lowest), whole);
  Expr inRange = select(isTooHigh | isNan(whole), 0, atLeastLowest);
  return select(isTooHigh, highest, inRange.toInt(std::max(32U, target.getWidth())))
      .toInt(target.getWidth());
}

Expr piton::convertSaturating(const Expr &x, Type target, Rounding rounding) {
  // 16 bits or fewer are exact in f32, so a detour through it does not round twice.
  bool isSmall = x.width() <= 16;
  auto integer = dyn_cast<IntegerType>(target);
  if (x.isFloat() && integer)
    return floatToInteger(isSmall ? x.toFloat(32) : x, integer, rounding);
  if (integer && integer.getWidth() >= x.width())
    return x.toInt(integer.getWidth());
  if (integer)
    return max(min(x, limitsOf(integer).second), limitsOf(integer).first).toInt(integer.getWidth());
  if (!x.isFloat() && !isSmall)
    return integerToFloat(x, target, rounding);
  Expr wide = isSmall ? x.toFloat(32) : x;
  bool isExact = target.getIntOrFloatBitWidth() >= wide.width() || x.width() == 8;
  return isExact ? wide.to(target) : narrowFloat(wide, target, rounding);
}
