// The maths library: functions of f32 scalars and vectors, as inline code.

#include "Maths.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <cmath>
#include <numbers>

using namespace piton;

// From utils/fit_polynomials.py, constant term first.
/// (e^r - 1 - r) / r², for |r| <= ln(2) / 2.
static constexpr std::array kExp = {0.5, 0.166665763, 0.0416663736, 0.00836321432, 0.00139411818};
/// (ln(1 + f) - f) / f², for 1 + f within a factor of √2 of 1.
static constexpr std::array kLog = {-0.49999997,  0.333333135,  -0.25000751,
                                    0.200026959,  -0.166289195, 0.14173454,
                                    -0.130725533, 0.129178703,  -0.0806465819};
/// In r², for |r| <= π/4: (sin(r) - r) / r³, (cos(r) - 1) / r² and (tan(r) - r) / r³.
static constexpr std::array kSin = {-0.166666642, 0.0083327461, -0.000195874643};
static constexpr std::array kCos = {-0.5, 0.0416666493, -0.00138875842, 2.4463161e-05};
static constexpr std::array kTan = {0.333333343,  0.133332163,   0.0539972149, 0.0216018409,
                                    0.0100233667, 0.00109575829, 0.003892262};
/// In x²: (tanh(x) - x) / x³ below 0.625, and erf(x) / x - 1 below 1.
static constexpr std::array kTanh = {-0.333333284, 0.133327931, -0.0538539141, 0.0210095532,
                                     -0.00611258717};
static constexpr std::array kErf = {0.128379166,   -0.37612626,     0.112836003,  -0.0268544443,
                                    0.00518953521, -0.000802084105, 7.8891193e-05};
/// ln(erfc(1 + t)), for t from 0 to 3.
static constexpr std::array kLogErfc = {-1.84960556,    -2.63896751,    -0.843107104,
                                        -0.0415634811,  0.0100464523,   -0.00201196643,
                                        0.000289527932, -2.16867575e-05};

/// Adding one of these rounds to an integer, which is left in the low bits.
static constexpr double kRounder32 = 0x1.8p23, kRounder64 = 0x1.8p52;
/// Constants in two parts, the first so short that its products with integers are exact.
static constexpr double kLn2High = 0x1.63p-1, kLn2Low = std::numbers::ln2 - kLn2High;
static constexpr double kHalfPiHigh = 0x1.921fb544p0, kHalfPiLow = 0x1.0b4611a626331p-34;
/// Up to here, those two parts of π/2 are enough.
static constexpr double kHugeAngle = 0x1p20;

/// `result`, negated where `x` is negative.
static Expr timesSignOf(const Expr &result, const Expr &x) {
  return (result.bits() ^ (x.bits() & INT32_MIN)).bitcast(x.element());
}

static constexpr int kCurrentRounding = 4;

bool Maths::fillsAvx512Register(const Expr &x) const {
  return target.hasAvx512 && x.type() == Emitter::widen(e.getF32Type(), 16);
}

/// Literal arguments are `i32`.
Expr Maths::callAvx512(StringRef name, Type result, ArrayRef<Expr> arguments) {
  auto operands = llvm::map_to_vector(arguments, [&](const Expr &argument) {
    return e.value(argument, argument.isLiteral() ? e.getI32Type() : Type());
  });
  StringAttr intrinsic = e.getStringAttr("llvm.x86.avx512." + name + ".ps.512");
  return e(LLVM::CallIntrinsicOp::create(e, result, intrinsic, operands).getResult(0));
}

Expr Maths::saturate(const Expr &x, double limit) {
  if (!fillsAvx512Register(x))
    return select(abs(x) == HUGE_VAL, x, clamp(x, -limit, limit));
  constexpr int kNanOrInfinite = 0x99, kSmallerMagnitude = 2;
  Expr isFinite = !callAvx512("fpclass", Emitter::widen(e.getI1Type(), 16), {x, kNanOrInfinite});
  return callAvx512("mask.range", x.type(),
                    {x, e.typed(limit, x.type()), kSmallerMagnitude, x, e.bitsOfMask(isFinite),
                     kCurrentRounding});
}

Expr Maths::multiplyAdd(const Expr &a, const Expr &b, const Expr &c) {
  if (!target.hasFma)
    return a * b + c;
  return e.make<math::FmaOp>(e.value(a), e.value(b, a.type()), e.value(c, a.type()));
}

Expr Maths::polynomial(const Expr &x, ArrayRef<double> coefficients) {
  Expr sum = coefficients.back();
  for (double coefficient : llvm::reverse(coefficients.drop_back()))
    sum = multiplyAdd(x, sum, coefficient);
  return sum;
}

/// x + x³ p(x²).
Expr Maths::oddPolynomial(const Expr &x, ArrayRef<double> coefficients) {
  Expr square = x * x;
  return multiplyAdd(x * square, polynomial(square, coefficients), x);
}

/// e^rest * 2^exponent, rounded once even where it overflows or is subnormal.
Expr Maths::scaledExp(const Expr &rest, const Expr &exponent) {
  Expr power = multiplyAdd(rest, multiplyAdd(rest, polynomial(rest, kExp), 1), 1);
  if (fillsAvx512Register(power))
    return callAvx512("mask.scalef", power.type(),
                      {power, exponent, power, e.typed(-1, e.getI16Type()), kCurrentRounding});
  // The rounder's own bits are shifted out.
  auto powerOfTwo = [&](const Expr &bits) { return ((bits + 127) << 23).bitcast(power.element()); };
  Expr whole = (exponent + kRounder32).bits(), half = whole >> 1;
  return power * powerOfTwo(half) * powerOfTwo(whole - half);
}

Expr Maths::exp(const Expr &x) {
  Expr bounded = clamp(x, -104, 89);
  Expr exponent = multiplyAdd(bounded, std::numbers::log2e, kRounder32) - kRounder32;
  return scaledExp(multiplyAdd(exponent, -kLn2Low, multiplyAdd(exponent, -kLn2High, bounded)),
                   exponent);
}

/// For 0, infinity, NaN and negative numbers, the exponent is their logarithm.
Maths::Split Maths::split(const Expr &x) {
  constexpr int kRootOfHalf = 0x3F3504F3;
  Expr isSubnormal = x < 0x1p-126;
  Expr bits = select(isSubnormal, x * 0x1p24, x).bits();
  Expr shift = (bits - kRootOfHalf) >> 23;
  Expr exponent = select(isSubnormal, shift - 24, shift).toFloat(32);
  Expr special = select(x == 0, -HUGE_VAL, select(x < 0, NAN, x));
  return {(bits - (shift << 23)).bitcast(x.element()),
          select((x > 0) & (x < HUGE_VAL), exponent, special)};
}

Expr Maths::log(const Expr &x) {
  // ln(2) is split downwards here, so that an infinite exponent does not meet its own negative.
  constexpr double kHigh = 0x1.62ep-1, kLow = std::numbers::ln2 - kHigh;
  auto [mantissa, exponent] = split(x);
  Expr f = mantissa - 1;
  Expr small = multiplyAdd(f * f, polynomial(f, kLog), exponent * kLow);
  return multiplyAdd(exponent, kHigh, small + f);
}

/// The product of y and log2(x) needs about 33 bits, so that part is in f64.
Expr Maths::pow(const Expr &x, const Expr &y) {
  constexpr std::array kAtanh = {1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13};
  Expr size = abs(x);
  auto [mantissa, exponent] = split(size);
  Expr wide = mantissa.toFloat(64), ratio = (wide - 1) / (wide + 1);
  Expr log2 = multiplyAdd(ratio * (2 * std::numbers::log2e), polynomial(ratio * ratio, kAtanh),
                          exponent.toFloat(64));
  Expr product = clamp(y.toFloat(64) * log2, -200, 200);
  Expr whole = (product + kRounder64) - kRounder64;
  Expr result = scaledExp(((product - whole) * std::numbers::ln2).toFloat(32), whole.toFloat(32));

  Expr isInteger = trunc(y) == y;
  result = select(isInteger & (trunc(y * 0.5) * 2 != y), timesSignOf(result, x), result);
  result = select((x < 0) & (size < HUGE_VAL) & !isInteger, NAN, result);
  return select((y == 0) | (x == 1) | ((size == 1) & (abs(y) == HUGE_VAL)), 1, result);
}

Maths::Angle Maths::reduceAngle(const Expr &x) {
  Expr size = abs(x).toFloat(64);
  Expr rounded = multiplyAdd(size, 2 / std::numbers::pi, kRounder64),
       quadrant = rounded - kRounder64;
  Expr rest = multiplyAdd(quadrant, -kHalfPiLow, multiplyAdd(quadrant, -kHalfPiHigh, size));
  return {rounded.bits().toInt(32), rest.toFloat(32)};
}

Expr Maths::sineOf(const Angle &angle) {
  Expr square = angle.rest * angle.rest;
  Expr size = select((angle.quadrant & 1) != 0, multiplyAdd(square, polynomial(square, kCos), 1),
                     oddPolynomial(angle.rest, kSin));
  return select((angle.quadrant & 2) != 0, -size, size);
}

/// Huge angles are rare, so their lanes go through the C library in f64.
Expr Maths::orLibraryIfHuge(const Expr &x, const Expr &result, Expr (*library)(const Expr &)) {
  Expr isHuge = abs(x) > kHugeAngle;
  return e.branch(
      e.any(isHuge),
      [&] { return Exprs{select(isHuge, library(x.toFloat(64)).toFloat(32), result)}; }, result)[0];
}

Expr Maths::sin(const Expr &x) {
  return orLibraryIfHuge(x, timesSignOf(sineOf(reduceAngle(x)), x), piton::sin);
}

Expr Maths::cos(const Expr &x) {
  Angle angle = reduceAngle(x);
  return orLibraryIfHuge(x, sineOf({angle.quadrant + 1, angle.rest}), piton::cos);
}

Expr Maths::tan(const Expr &x) {
  Angle angle = reduceAngle(x);
  Expr tangent = oddPolynomial(angle.rest, kTan);
  return orLibraryIfHuge(
      x, timesSignOf(select((angle.quadrant & 1) != 0, -1 / tangent, tangent), x), piton::tan);
}

Expr Maths::tanh(const Expr &x) {
  Expr size = abs(x);
  return timesSignOf(
      select(size < 0.625, oddPolynomial(size, kTanh), 1 - 2 / (exp(size + size) + 1)), x);
}

Expr Maths::erf(const Expr &x) {
  Expr size = clamp(abs(x), 0, 4);
  Expr small = multiplyAdd(size, polynomial(size * size, kErf), size);
  return timesSignOf(select(size < 1, small, 1 - exp(polynomial(size - 1, kLogErfc))), x);
}
