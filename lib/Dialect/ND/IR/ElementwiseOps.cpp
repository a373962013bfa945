// The element-wise ops: the formulas that are too long for their definitions.

#include "piton/Dialect/ND/IR/ElementwiseOps.h"
#include "RandomBits.h"
#include "piton/Dialect/Piton/IR/Rounding.h"

#include "mlir/IR/Matchers.h"

#include <numbers>

namespace piton::nd {

/// Spare lanes may hold anything, so no divisor may trap. Over 1, the lowest integer wraps as it
/// must.
static Expr safeDivisor(const Expr &x, const Expr &y) {
  Expr overflows = y.isUnsigned() ? false : (y == -1) & (x == llvm::minIntN(y.width()));
  return select((y == 0) | overflows, 1, y);
}

static Expr quotient(const Expr &x, const Expr &y) { return x / safeDivisor(x, y); }
static Expr remainder(const Expr &x, const Expr &y) {
  return x % (x.isFloat() ? y : safeDivisor(x, y));
}

static Expr hasOtherSign(const Expr &rest, const Expr &y) {
  return y.isUnsigned() ? false : (rest != 0) & ((rest < 0) != (y < 0));
}

static Expr floorQuotient(const Expr &x, const Expr &y) {
  Expr whole = quotient(x, y);
  return select(hasOtherSign(x - whole * y, y), whole - 1, whole);
}

static Expr floorRemainder(const Expr &x, const Expr &y) {
  Expr rest = remainder(x, y);
  return select(hasOtherSign(rest, y), rest + y, rest);
}

static Expr integerPower(Expr x, const Expr &y) {
  Expr power = x.emitter().typed(1, x.type());
  for (unsigned bit = 0, bits = y.width(); bit < bits && ((y >> bit) != 0).constant() != 0; ++bit) {
    power = select(((y >> bit) & 1) != 0, power * x, power);
    x = x * x;
  }
  return power;
}

static Expr inF32OrWider(const Expr &x) { return x.width() < 32 ? x.toFloat(32) : x; }

static Expr floatPower(const Expr &x, const Expr &y) {
  FloatAttr exponent;
  double known =
      matchPattern(y.emitter().value(y), m_Constant(&exponent)) ? exponent.getValueAsDouble() : 0;
  if (known == 1 || known == 2)
    return known == 1 ? x : x * x;
  return known == 3 ? (inF32OrWider(x) * inF32OrWider(x) * inF32OrWider(x)).to(x.type())
                    : pow(x, y);
}

/// Either zero may win a tie, which makes these cheaper than `max` and `min`.
static Expr greater(const Expr &x, const Expr &y) {
  return x.isFloat() ? select(isNan(x), x, select(x > y, x, y)) : max(x, y);
}

static Expr lesser(const Expr &x, const Expr &y) {
  return x.isFloat() ? select(isNan(x), x, select(x < y, x, y)) : min(x, y);
}

static Expr sigmoid(const Expr &x) { return (1 / (1 + exp(-inF32OrWider(x)))).to(x.type()); }

static Expr hypot(const Expr &x, const Expr &y) {
  Expr large = greater(abs(x), abs(y)), ratio = lesser(abs(x), abs(y)) / large;
  Expr size = select(large == 0, 0, large * sqrt(1 + ratio * ratio));
  return select((abs(x) == HUGE_VAL) | (abs(y) == HUGE_VAL), HUGE_VAL, size);
}

static Expr convert(const Expr &x, Type type) {
  if (type.isInteger(1))
    return x != 0;
  if (!isa<FloatType>(type))
    return x.isFloat() ? convertSaturating(x, type, Rounding::TowardsZero)
                       : x.toInt(type.getIntOrFloatBitWidth());
  if (type.getIntOrFloatBitWidth() > 16)
    return x.to(type);
  if (x.width() <= 16)
    return x.toFloat(32).to(type);
  if (x.isFloat() || x.width() < 64 || x.isLiteral())
    return x.to(type);
  // The way to 16 bits leads through f64. A sticky bit keeps that from rounding twice.
  Expr sticky = (x & ~0x7FF) | select((x & 0x7FF) != 0, 0x800, 0);
  return select(isWithin(x, -(int64_t{1} << 53), int64_t{1} << 53), x, sticky).to(type);
}

/// Applies an op to integers only if no `y` that it meets is wrong.
static Tensor applyChecked(Expansion &op, function_ref<Tensor(const Tensor &)> isWrong,
                           const Complaint &complaint) {
  Shape shape = op.graph.requireBroadcast(op[0].shape, op[1].shape);
  if (!op[0].isFloat())
    op.graph.require((countOf(shape) == 0) | !any(isWrong(op[1])), "arithmetic", complaint);
  return apply(op.op->getName().getStringRef(), op.tensors());
}

static Tensor divideChecked(Expansion &op) {
  return applyChecked(op, [](const Tensor &y) { return y == 0; },
                      {"divides an integer by zero", "replace the zeros first, with nd.select"});
}

static Tensor powerChecked(Expansion &op) {
  return applyChecked(op, [](const Tensor &y) { return y < 0; },
                      {"raises an integer to a negative power", "cast both to floats first"});
}

void addElementwiseOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/ElementwiseOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/ElementwiseOps.cpp.inc"
