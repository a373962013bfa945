// The maths library: functions of f32 and f64 scalars and vectors, as inline code.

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
/// In x²: (asin(x) - x) / x³ below 0.5; (atan(x) - x) / x³ below 1.
static constexpr std::array kAsin = {0.166666657,  0.0750010386, 0.0445964597,
                                     0.0311334319, 0.016999783,  0.0339297652};
static constexpr std::array kAtan = {-0.333333313,  0.199997887,   -0.142796025,
                                     0.110419482,   -0.0868874863, 0.0631765425,
                                     -0.0366641358, 0.0139929429,  -0.00250773737};
/// ln(erfc(x)) / x + 1, for x up to 4.
static constexpr std::array kLogErfc = {-0.128379166,   -0.636619389,    -0.102777839,
                                        0.0191530902,   0.000160352429,  -0.00166698662,
                                        0.000632815703, -0.000117635616, 9.25565837e-06};

/// For f64: erf(x) / x - 1 in x², below 1; and e^x² erfc(x) in (x - 2) / (x + 2), from 1 to 6.
static constexpr std::array kWideErf = {
    0.1283791670955126,      -0.3761263890318375,     0.11283791670954879,
    -0.026866170645076792,   0.0052239776248180145,   -0.000854832698083379,
    0.0001205533111164271,   -1.4925595266831182e-05, 1.6461000484121368e-06,
    -1.6350312701054695e-07, 1.4659775274047436e-08,  -1.1372848856791674e-09,
    5.957176147748911e-11};
static constexpr std::array kWideErfc = {
    0.25539567631050575,     -0.4271858474139585,    0.24165819424246585,
    -0.07897858101570611,    0.0037328924043978336,  0.006997461736971578,
    -0.00084714325299195,    -0.0009819769411038642, 4.355558686575482e-05,
    0.00017435947400205157,  2.7527175557227246e-05, -2.7562209161129353e-05,
    -1.3998283772784976e-05, 1.3058577122278017e-06, 4.011749647325067e-06,
    1.2725676618402283e-06,  -1.1352571477273627e-06};

/// For f64 and for sinh, plain series are short enough: `count` terms of 1 / f(n).
template <size_t Count, typename Denominator>
static constexpr std::array<double, Count> series(Denominator denominator) {
  std::array<double, Count> terms = {};
  for (size_t term = 0; term < Count; ++term)
    terms[term] = 1 / denominator(static_cast<double>(term));
  return terms;
}
static constexpr double factorial(double n) { return n < 2 ? 1 : n * factorial(n - 1); }
/// As `kExp`; and in x², (atanh(x) - x) / x³ and (sinh(x) - x) / x³.
static constexpr auto kWideExp = series<12>([](double n) { return factorial(n + 2); });
static constexpr auto kWideAtanh = series<11>([](double n) { return 2 * n + 3; });
static constexpr auto kSinh = series<5>([](double n) { return factorial(2 * n + 3); });

/// As `kSin` and `kCos`.
static constexpr double alternate(double n) { return static_cast<int>(n) % 2 == 0 ? -1 : 1; }
static constexpr auto kWideSin =
    series<8>([](double n) { return alternate(n) * factorial(2 * n + 3); });
static constexpr auto kWideCos =
    series<8>([](double n) { return alternate(n) * factorial(2 * n + 2); });

/// Adding one of these rounds to an integer, which is left in the low bits.
static constexpr double kRounder32 = 0x1.8p23, kRounder64 = 0x1.8p52;
/// Constants in two parts, the first so short that its products with integers are exact.
static constexpr double kLn2High = 0x1.63p-1, kLn2Low = std::numbers::ln2 - kLn2High;
static constexpr double kWideLn2High = 0x1.62e42feep-1, kWideLn2Low = 0x1.a39ef35793c76p-33;
static constexpr double kHalfPiHigh = 0x1.921fb544p0, kHalfPiLow = 0x1.0b4611a626331p-34;
/// An f64 needs that low part in three.
static constexpr std::array kHalfPiParts = {0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                            0x1.b839a252049c1p-104};
/// Up to here, those parts of π/2 are enough.
static constexpr double kHugeAngle = 0x1p20;

static bool isWide(const Expr &x) { return x.width() == 64; }
static int fractionBits(const Expr &x) { return isWide(x) ? 52 : 23; }
static int exponentBias(const Expr &x) { return isWide(x) ? 1023 : 127; }

/// It brings the biases of two exponents, for the two halves of a power of two.
static double rounderFor(const Expr &x) {
  return (isWide(x) ? kRounder64 : kRounder32) + 2 * exponentBias(x);
}

/// From a biased exponent in the low bits. The rounder's own bits are shifted out.
static Expr powerOfTwo(const Expr &bits, const Expr &like) {
  return (bits << fractionBits(like)).bitcast(like.element());
}

/// `result`, negated where `x` is negative.
static Expr timesSignOf(const Expr &result, const Expr &x) {
  return (result.bits() ^ (x.bits() & llvm::minIntN(x.width()))).bitcast(x.element());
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

/// (e^rest - 1 - rest) / rest².
Expr Maths::expTail(const Expr &rest) {
  return polynomial(rest, isWide(rest) ? ArrayRef<double>(kWideExp) : kExp);
}

/// e^rest * 2^exponent, rounded once even where it overflows or is subnormal.
Expr Maths::scaledExp(const Expr &rest, const Expr &rounded) {
  Expr power = multiplyAdd(rest, multiplyAdd(rest, expTail(rest), 1), 1);
  if (fillsAvx512Register(power))
    return callAvx512(
        "mask.scalef", power.type(),
        {power, rounded - rounderFor(rest), power, e.typed(-1, e.getI16Type()), kCurrentRounding});
  Expr whole = rounded.bits(), half = (whole.asUnsigned() >> 1).asUnsigned(false);
  return power * powerOfTwo(half, rest) * powerOfTwo(whole - half, rest);
}

Maths::Power Maths::reducePower(const Expr &x) {
  Expr rounded = multiplyAdd(x, std::numbers::log2e, rounderFor(x)),
       exponent = rounded - rounderFor(x);
  Expr rough = multiplyAdd(exponent, isWide(x) ? -kWideLn2High : -kLn2High, x);
  return {multiplyAdd(exponent, isWide(x) ? -kWideLn2Low : -kLn2Low, rough), rounded};
}

Expr Maths::exp(const Expr &x) {
  auto [rest, rounded] = reducePower(isWide(x) ? clamp(x, -746, 710) : clamp(x, -104, 89));
  return scaledExp(rest, rounded);
}

/// e^x - 1, accurate near 0, where e^x is a normal number.
Expr Maths::expMinusOne(const Expr &x) {
  auto [rest, rounded] = reducePower(x);
  Expr scale = powerOfTwo(rounded.bits() - exponentBias(x), x);
  return multiplyAdd(scale, multiplyAdd(rest * rest, expTail(rest), rest), scale - 1);
}

/// For 0, infinity, NaN and negative numbers, the exponent is their logarithm.
Maths::Split Maths::split(const Expr &x) {
  int64_t rootOfHalf = isWide(x) ? 0x3FE6A09E667F3BCD : 0x3F3504F3;
  int boost = fractionBits(x) + 1;
  Expr isSubnormal = x < (isWide(x) ? 0x1p-1022 : 0x1p-126);
  Expr bits = select(isSubnormal, x * std::ldexp(1, boost), x).bits();
  Expr shift = (bits - rootOfHalf) >> fractionBits(x);
  Expr exponent = select(isSubnormal, shift - boost, shift).toInt(32).to(x.element());
  Expr special = select(x == 0, -HUGE_VAL, select(x < 0, NAN, x));
  return {(bits - (shift << fractionBits(x))).bitcast(x.element()),
          select((x > 0) & (x < HUGE_VAL), exponent, special)};
}

Expr Maths::log(const Expr &x) {
  // ln(2) is split downwards here, so that an infinite exponent does not meet its own negative.
  constexpr double kHigh = 0x1.62ep-1, kLow = std::numbers::ln2 - kHigh;
  auto [mantissa, exponent] = split(x);
  Expr f = mantissa - 1;
  if (!isWide(x))
    return multiplyAdd(exponent, kHigh,
                       multiplyAdd(f * f, polynomial(f, kLog), exponent * kLow) + f);
  // ln(1 + f) is 2 atanh(s), and 2s is f - sf.
  Expr s = f / (f + 2), square = s * s;
  Expr small = multiplyAdd(s, multiplyAdd(square + square, polynomial(square, kWideAtanh), -f),
                           exponent * kWideLn2Low);
  return multiplyAdd(exponent, kWideLn2High, small + f);
}

/// The second term makes up for the rounding of `1 + x`.
Expr Maths::log1p(const Expr &x) {
  Expr sum = x + 1;
  return select(sum == 1, x,
                log(sum) - select((sum > 0) & (sum < HUGE_VAL), (sum - 1 - x) / sum, 0));
}

/// The product of y and log2(x) needs about 33 bits, so that part is in f64.
Expr Maths::narrowPower(const Expr &size, const Expr &y) {
  constexpr std::array kAtanh = {1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11, 1.0 / 13};
  auto [mantissa, exponent] = split(size);
  Expr wide = mantissa.toFloat(64), ratio = (wide - 1) / (wide + 1);
  Expr log2 = multiplyAdd(ratio * (2 * std::numbers::log2e), polynomial(ratio * ratio, kAtanh),
                          exponent.toFloat(64));
  Expr product = clamp(y.toFloat(64) * log2, -200, 200);
  Expr whole = (product + kRounder64) - kRounder64;
  return scaledExp(((product - whole) * std::numbers::ln2).toFloat(32),
                   whole.toFloat(32) + rounderFor(size));
}

Maths::Pair Maths::exactProduct(const Expr &a, const Expr &b) {
  Expr high = a * b;
  if (target.hasFma)
    return {high, multiplyAdd(a, b, -high)};
  // Dekker's way: the products of halves are exact.
  auto halves = [](const Expr &x) {
    Expr scaled = x * (0x1p27 + 1), upper = scaled - (scaled - x);
    return Pair{upper, x - upper};
  };
  Pair x = halves(a), y = halves(b);
  return {high, x.high * y.high - high + x.high * y.low + x.low * y.high + x.low * y.low};
}

Maths::Pair Maths::product(const Pair &a, const Pair &b) {
  Pair main = exactProduct(a.high, b.high);
  return {main.high, multiplyAdd(a.high, b.low, multiplyAdd(a.low, b.high, main.low))};
}

/// The product of y and ln(x) needs about 63 bits, so that part is in pairs of f64.
Expr Maths::widePower(const Expr &size, const Expr &y) {
  // The first of the two must be zero, or the larger.
  auto add = [](const Pair &a, const Pair &b) {
    Expr high = a.high + b.high;
    return Pair{high, (a.high - high) + b.high + (a.low + b.low)};
  };
  auto [mantissa, exponent] = split(size);
  // ln(mantissa) is 2 atanh(s), with s = (mantissa - 1) / (mantissa + 1).
  Expr above = mantissa - 1, below = mantissa + 1, quotient = above / below;
  Pair back = exactProduct(quotient, below);
  Pair s = {quotient, (above - back.high - back.low - quotient * (mantissa - (below - 1))) / below};
  Pair square = product(s, s);
  constexpr double kThirdLow = 0x1.5555555555555p-56;
  Expr later = square.high * polynomial(square.high, ArrayRef(kWideAtanh).drop_front());
  Pair series =
      add({e.typed(kWideAtanh[0], size.type()), kThirdLow}, {later, square.low * kWideAtanh[1]});
  Pair atanh = add(s, product(product(square, s), series));
  Pair logarithm =
      add({exponent * kWideLn2High, exponent * kWideLn2Low}, {atanh.high * 2, atanh.low * 2});

  Pair power = exactProduct(y, logarithm.high);
  Expr low = select(abs(power.high) < 746, multiplyAdd(y, logarithm.low, power.low), 0);
  auto [rest, rounded] = reducePower(clamp(power.high, -746, 710));
  return scaledExp(rest + low, rounded);
}

Expr Maths::pow(const Expr &x, const Expr &y) {
  Expr size = abs(x), result = isWide(x) ? widePower(size, y) : narrowPower(size, y);

  Expr isInteger = trunc(y) == y;
  result = select(isInteger & (trunc(y * 0.5) * 2 != y), timesSignOf(result, x), result);
  result = select((x < 0) & (size < HUGE_VAL) & !isInteger, NAN, result);
  return select((y == 0) | (x == 1) | ((size == 1) & (abs(y) >= 0x1p53)), 1, result);
}

Maths::Angle Maths::reduceAngle(const Expr &x) {
  Expr size = abs(x).toFloat(64);
  Expr rounded = multiplyAdd(size, 2 / std::numbers::pi, kRounder64),
       quadrant = rounded - kRounder64;
  Expr rest = multiplyAdd(quadrant, -kHalfPiHigh, size);
  for (double part : isWide(x) ? ArrayRef<double>(kHalfPiParts) : kHalfPiLow)
    rest = multiplyAdd(quadrant, -part, rest);
  return {rounded.bits().toInt(x.width()), rest.to(x.element())};
}

Expr Maths::sineOf(const Angle &angle) {
  Expr square = angle.rest * angle.rest;
  Expr cosine = multiplyAdd(
      square, polynomial(square, isWide(square) ? ArrayRef<double>(kWideCos) : kCos), 1);
  Expr size = select((angle.quadrant & 1) != 0, cosine,
                     oddPolynomial(angle.rest, isWide(square) ? ArrayRef<double>(kWideSin) : kSin));
  return select((angle.quadrant & 2) != 0, -size, size);
}

/// Huge angles are rare, so their lanes go through the C library in f64.
Expr Maths::orLibraryIfHuge(const Expr &x, const Expr &result, Expr (*library)(const Expr &)) {
  Expr isHuge = abs(x) > kHugeAngle;
  return e.branch(
      e.any(isHuge),
      [&] { return Exprs{select(isHuge, library(x.toFloat(64)).to(x.element()), result)}; },
      result)[0];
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

/// asin(size) up to 0.5, and above that asin(sqrt((1 - size) / 2)), which is half of acos(size).
Expr Maths::asinOfHalf(const Expr &size) {
  Expr isLarge = size > 0.5, square = select(isLarge, (1 - size) * 0.5, size * size);
  Expr root = select(isLarge, sqrt(square), size);
  return multiplyAdd(root * square, polynomial(square, kAsin), root);
}

Expr Maths::asin(const Expr &x) {
  Expr angle = asinOfHalf(abs(x));
  return timesSignOf(select(abs(x) > 0.5, multiplyAdd(angle, -2, std::numbers::pi / 2), angle), x);
}

Expr Maths::acos(const Expr &x) {
  Expr angle = asinOfHalf(abs(x)), twice = angle + angle;
  return select(abs(x) > 0.5, select(x < 0, std::numbers::pi - twice, twice),
                std::numbers::pi / 2 - timesSignOf(angle, x));
}

Expr Maths::atan(const Expr &x) {
  Expr size = abs(x), angle = oddPolynomial(select(size > 1, 1 / size, size), kAtan);
  return timesSignOf(select(size > 1, std::numbers::pi / 2 - angle, angle), x);
}

/// e^size / 2, which is finite a little further than e^size.
Expr Maths::halfExp(const Expr &size) {
  auto [rest, rounded] = reducePower(select(size > 90, 90, size));
  return scaledExp(rest, rounded - 1);
}

Expr Maths::sinh(const Expr &x) {
  Expr size = abs(x), half = halfExp(size);
  return timesSignOf(select(size < 1, oddPolynomial(size, kSinh), half - 0.25 / half), x);
}

Expr Maths::cosh(const Expr &x) {
  Expr half = halfExp(abs(x));
  return half + 0.25 / half;
}

/// With t = e^2x - 1, it is t / (t + 2).
Expr Maths::tanh(const Expr &x) {
  Expr size = abs(x + x), grown = expMinusOne(select(size > 40, 40, size));
  return timesSignOf(grown / (grown + 2), x);
}

/// Beyond this, x² + 1 is x², and the inverse hyperbolic functions are ln(2x).
static constexpr double kLargeForHyperbolic = 0x1p56;

Expr Maths::asinh(const Expr &x) {
  Expr size = abs(x), square = size * size, isLarge = size > kLargeForHyperbolic;
  Expr angle = log1p(select(isLarge, size, size + square / (1 + sqrt(1 + square))));
  return timesSignOf(select(isLarge, angle + std::numbers::ln2, angle), x);
}

Expr Maths::acosh(const Expr &x) {
  Expr above = x - 1, isLarge = x > kLargeForHyperbolic;
  Expr angle = log1p(select(isLarge, x, above + sqrt(multiplyAdd(above, above, above + above))));
  return select(x < 1, NAN, select(isLarge, angle + std::numbers::ln2, angle));
}

Expr Maths::atanh(const Expr &x) {
  Expr size = abs(x);
  return timesSignOf(select(size > 1, NAN, log1p((size + size) / (1 - size)) * 0.5), x);
}

Expr Maths::wideErf(const Expr &x) {
  Expr size = select(abs(x) > 6, 6, abs(x)), square = size * size;
  Expr complement = exp(-square) * polynomial((size - 2) / (size + 2), kWideErfc);
  return copySign(
      select(size < 1, multiplyAdd(size, polynomial(square, kWideErf), size), 1 - complement), x);
}

/// In f32, 1 - e^ln(erfc(x)) serves for small and large x alike.
Expr Maths::erf(const Expr &x) {
  if (isWide(x))
    return wideErf(x);
  Expr size = select(abs(x) > 4, 4, abs(x));
  return copySign(expMinusOne(multiplyAdd(size, polynomial(size, kLogErfc), -size)), x);
}

/// In f64 it is exact while the quotient has few bits. The rare others go through the C library.
Expr Maths::remainder(const Expr &x, const Expr &y) {
  Expr wideX = x.toFloat(64), wideY = y.toFloat(64), quotient = wideX / wideY;
  Expr isHard = (abs(quotient) > 0x1p28) | (abs(y) == HUGE_VAL);
  Expr rest = copySign((wideX - trunc(quotient) * wideY).toFloat(32), x);
  return e.branch(e.any(isHard), [&] { return Exprs{(wideX % wideY).toFloat(32)}; }, rest)[0];
}
