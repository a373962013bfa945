// The scalar functions that the device lacks, in terms of those that it has.

#include "Formulas.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

#include <numbers>

namespace piton::device {

/// Beyond this, `x * x + 1` is `x * x` in `f32`.
static constexpr double kLarge = 4096;

static Expr withSignOf(const Expr &magnitude, const Expr &sign) {
  return ((magnitude.bits() & INT32_MAX) | (sign.bits() & INT32_MIN)).bitcast(magnitude.type());
}

/// The quotient makes up for the rounding of `1 + x`.
static Expr logOfOnePlus(const Expr &x) {
  Expr sum = 1 + x;
  return select((sum == 1) | (x == HUGE_VAL), x, log(sum) * (x / (sum - 1)));
}

/// In two factors, since `exp(x)` overflows before half of it does.
static Expr halfOfExp(const Expr &x) {
  Expr root = exp(x * 0.5);
  return root * 0.5 * root;
}

static Expr hyperbolicCosine(const Expr &x) {
  Expr half = halfOfExp(abs(x));
  return half + 0.25 / half;
}

static Expr arcTangent(const Expr &y, const Expr &x) {
  using std::numbers::pi;
  Expr ratio = select(abs(y) == abs(x), select(y == 0, 0, abs(y) * 0 + 1), abs(y / x));
  Expr angle = select((abs(y) == HUGE_VAL) & (abs(x) == HUGE_VAL), pi / 4, atan(ratio));
  return withSignOf(select(x.bits() < 0, pi - angle, angle), y);
}

static Expr formulaFor(Operation *op, ArrayRef<Expr> in) {
  using namespace std::numbers;
  const Expr &x = in[0], &y = in.back();
  return TypeSwitch<Operation *, Expr>(op)
      .Case([&](math::Log1pOp) { return logOfOnePlus(x); })
      .Case([&](math::Log2Op) { return log(x) * log2e; })
      .Case([&](math::Log10Op) { return log(x) * log10e; })
      .Case([&](math::Exp2Op) { return pow(x.emitter().typed(2, x.type()), x); })
      .Case([&](math::AsinOp) { return atan(x / sqrt((1 - x) * (1 + x))); })
      .Case([&](math::AcosOp) { return atan(sqrt((1 - x) / (1 + x))) * 2; })
      .Case([&](math::Atan2Op) { return arcTangent(x, y); })
      .Case([&](math::CoshOp) { return hyperbolicCosine(x); })
      .Case([&](math::SinhOp) { return tanh(x) * hyperbolicCosine(x); })
      .Case([&](math::AsinhOp) {
        Expr size = abs(x), near = logOfOnePlus(size + x * x / (1 + sqrt(x * x + 1)));
        return withSignOf(select(size > kLarge, log(size) + ln2, near), x);
      })
      .Case([&](math::AcoshOp) {
        Expr excess = x - 1;
        return select(x > kLarge, log(x) + ln2, logOfOnePlus(excess + sqrt(excess) * sqrt(x + 1)));
      })
      .Case([&](math::AtanhOp) {
        return withSignOf(logOfOnePlus(abs(x) * 2 / (1 - abs(x))) * 0.5, x);
      })
      .Case([&](math::CopySignOp) { return withSignOf(x, y); })
      .Case([&](math::FmaOp) { return x * in[1] + y; })
      .Case([&](math::RoundOp) {
        return select(abs(x - trunc(x)) == 0.5, x + (x - trunc(x)), roundEven(x));
      })
      .Case([&](arith::MaxNumFOp) { return select(isNan(x) | (y > x), y, x); })
      .Case([&](arith::MinNumFOp) { return select(isNan(x) | (y < x), y, x); })
      .Case([&](math::AbsIOp) { return max(x, -x); })
      .Default(Expr());
}

/// The way leads through `f32`, so a tie that only the first rounding has made is undone.
static Expr toBfloat(const Expr &x, Type type) {
  Expr near = x.toFloat(32), bits = near.bits(), isTie = (bits & 0xFFFF) == 0x8000;
  Expr rounded = select(isTie, near, 0).to(x.type());
  Expr step = select((x > rounded) ^ (x < 0), bits + 1, bits - 1);
  return select(isTie & (x != rounded), step, bits).bitcast(near.type()).to(type);
}

void expandConversion(arith::SIToFPOp op) {
  Type from = op.getIn().getType(), to = op.getType();
  if (!to.isBF16() || from.getIntOrFloatBitWidth() < 32)
    return;
  Emitter e(op);
  e.setLoc(op.getLoc());
  op.replaceAllUsesWith(e.value(toBfloat(e.typed(e(op.getIn()), from), to)));
  op.erase();
}

void expandFormula(Operation *op) {
  if (auto conversion = dyn_cast<arith::SIToFPOp>(op))
    return expandConversion(conversion);
  if (op->getNumOperands() == 0 || op->getNumResults() != 1 ||
      !(isa<math::MathDialect>(op->getDialect()) || isa<arith::MaxNumFOp, arith::MinNumFOp>(op)))
    return;
  Emitter e(op);
  Type type = op->getResult(0).getType();
  auto in = llvm::map_to_vector(
      op->getOperands(), [&](Value x) { return x.getType().isFloat() ? e(x).toFloat(32) : e(x); });
  Expr result = formulaFor(op, in);
  if (result.isUnknown())
    return;
  op->getResult(0).replaceAllUsesWith(e.value(result.to(type), type));
  op->erase();
}

} // namespace piton::device
