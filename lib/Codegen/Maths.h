// The maths library: functions of f32 and f64 scalars and vectors, as inline code.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

namespace piton {

/// Each function is right over the whole range, and treats NaN, infinities and zeros as C does.
/// docs/accuracy.md gives the measured errors.
class Maths {
public:
  Maths(Emitter &e, const Target &target) : e(e), target(target) {}

  // In f32 and f64.
  Expr exp(const Expr &x);
  Expr log(const Expr &x);
  Expr log1p(const Expr &x);
  Expr tanh(const Expr &x);
  Expr asinh(const Expr &x);
  Expr acosh(const Expr &x);
  Expr atanh(const Expr &x);
  Expr pow(const Expr &x, const Expr &y);
  Expr sin(const Expr &x);
  Expr cos(const Expr &x);
  Expr erf(const Expr &x);
  // In f32; for f64 the C library serves, a lane at a time.
  Expr tan(const Expr &x);
  Expr asin(const Expr &x);
  Expr acos(const Expr &x);
  Expr atan(const Expr &x);
  Expr sinh(const Expr &x);
  Expr cosh(const Expr &x);
  Expr remainder(const Expr &x, const Expr &y);
  /// As `piton.saturate`, for f64 too.
  Expr saturate(const Expr &x, double limit);

private:
  /// `x` is `mantissa * 2^exponent`, with the mantissa within a factor of √2 of 1.
  struct Split {
    Expr mantissa, exponent;
  };
  /// `|x|` is `quadrant * π/2 + rest`, with the rest within π/4 of 0.
  struct Angle {
    Expr quadrant, rest;
  };

  /// `x` is `exponent * ln(2) + rest`, with a whole exponent and the rest within ln(2) / 2 of 0.
  /// `rounded` is the exponent plus `rounderFor(x)`.
  struct Power {
    Expr rest, rounded;
  };

  /// A number with twice the digits, as a sum of two.
  struct Pair {
    Expr high, low;
  };

  Pair exactProduct(const Expr &a, const Expr &b);
  Pair product(const Pair &a, const Pair &b);
  Expr narrowPower(const Expr &size, const Expr &y);
  Expr widePower(const Expr &size, const Expr &y);
  Expr wideErf(const Expr &x);
  Power reducePower(const Expr &x);
  Expr expTail(const Expr &rest);
  Expr expMinusOne(const Expr &x);
  Expr halfExp(const Expr &size);
  Expr asinOfHalf(const Expr &size);
  bool fillsAvx512Register(const Expr &x) const;
  Expr callAvx512(StringRef name, Type result, ArrayRef<Expr> arguments);
  Expr multiplyAdd(const Expr &a, const Expr &b, const Expr &c);
  Expr polynomial(const Expr &x, ArrayRef<double> coefficients);
  Expr oddPolynomial(const Expr &x, ArrayRef<double> coefficients);
  Expr scaledExp(const Expr &rest, const Expr &rounded);
  Split split(const Expr &x);
  Angle reduceAngle(const Expr &x);
  Expr sineOf(const Angle &angle);
  Expr orLibraryIfHuge(const Expr &x, const Expr &result, Expr (*library)(const Expr &));

  Emitter &e;
  const Target &target;
};

} // namespace piton
