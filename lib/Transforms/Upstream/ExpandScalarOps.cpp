// Writes `affine`, `index` and the rarer `math` ops, which exporters and upstream's lowerings
// leave, in `arith` and the `math` that Piton vectorizes.

#include "Expansions.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

namespace piton::upstream {

static Outcome replaceBy(Emitter &e, Operation *op, const Expr &result) {
  return replace(op, inTypeOf(e, op->getResult(0), result));
}

static Outcome expandAffine(Operation *op, AffineMap map) {
  Emitter e(op);
  auto results = affine::expandAffineMap(e, e.getLoc(), map, op->getOperands());
  if (!results)
    return Outcome::Failed;
  Expr result = e(results->front());
  for (Value other : llvm::drop_begin(*results))
    result = isa<affine::AffineMinOp>(op) ? min(result, e(other)) : max(result, e(other));
  return replaceBy(e, op, result);
}

/// Most `index` ops have a twin in `arith`.
static Outcome expandIndex(Operation *op) {
  Emitter e(op);
  if (auto constant = dyn_cast<index::ConstantOp>(op))
    return replaceBy(e, op, constant.getValue().getSExtValue());
  if (auto constant = dyn_cast<index::BoolConstantOp>(op))
    return replaceBy(e, op, constant.getValue());
  if (auto compare = dyn_cast<index::CmpOp>(op))
    return replace(op, {arith::CmpIOp::create(
                           e, *arith::symbolizeCmpIPredicate(stringifyEnum(compare.getPred())),
                           compare.getLhs(), compare.getRhs())});
  if (isa<index::SizeOfOp>(op))
    return replaceBy(e, op, 64);
  StringRef name = op->getName().stripDialect();
  std::string twin = name == "casts"   ? "index_cast"
                     : name == "castu" ? "index_castui"
                                       : (name + "i").str();
  return replace(op, e.OpBuilder::create(e.getLoc(), e.getStringAttr("arith." + twin),
                                         op->getOperands(), op->getResultTypes())
                         ->getResults());
}

/// Square and multiply, over the low `bits` of the exponent.
static Expr power(Emitter &e, Expr base, const Expr &exponent, unsigned bits) {
  std::optional<Expr> product;
  for (unsigned bit = 0; bit < bits; ++bit, base = base * base) {
    Expr isSet = ((exponent >> bit) & 1) != 0;
    if (!isSet.isFalse())
      product = product ? select(isSet, *product * base, *product)
                        : select(isSet, base, e.typed(1, base.type()));
  }
  return product.value_or(1);
}

static Expr floatPower(Emitter &e, math::FPowIOp op) {
  // Beyond this, the products would round too often.
  constexpr int64_t kMostMultiplied = 4;
  Expr x = e(op.getLhs());
  if (APInt n; matchPattern(op.getRhs(), m_ConstantInt(&n)) && n.ule(kMostMultiplied))
    return power(e, x, n.getZExtValue(), n.getActiveBits());
  // As a float, a large exponent would always be even.
  Expr n = e.typed(e(op.getRhs()), op.getRhs().getType()), wide = x.toFloat(64),
       size = pow(abs(wide), n.toFloat(64));
  return select((n & 1) != 0, copySign(size, wide), size).to(x.element());
}

static Expr integerPower(Emitter &e, math::IPowIOp op) {
  Expr x = e.typed(e(op.getLhs()), op.getType()), n = e(op.getRhs());
  e.guard((x != 0) | (n >= 0), "arithmetic",
          {"raises 0 to a negative power", "test the base first"});
  unsigned bits = op.getType().getIntOrFloatBitWidth();
  return select((n < 0) & (x != 1) & (x != -1), 0, power(e, x, n, bits));
}

/// Kahan's form, in which the rounding of `exp` cancels.
static Expr expMinusOne(const Expr &narrow) {
  Expr x = narrow.width() < 32 ? narrow.toFloat(32) : narrow, whole = exp(x);
  Expr near = select(whole == 1, x, (whole - 1) * (x / log(whole)));
  return select(abs(x) < 1, near, whole - 1).to(narrow.element());
}

/// One step of Newton's method makes up for the rounding of a third.
static Expr cubeRoot(const Expr &narrow) {
  Expr x = abs(narrow.toFloat(64)), root = pow(x, 1.0 / 3);
  Expr better = select((x > 0) & (x < HUGE_VAL), root - (root - x / (root * root)) / 3, root);
  return copySign(better, narrow.toFloat(64)).to(narrow.element());
}

/// Where `1 - erf(x)` would cancel, it is Laplace's continued fraction.
static Expr errorComplement(const Expr &narrow) {
  bool isWide = narrow.width() == 64;
  Expr x = narrow.toFloat(64), fraction = x;
  for (int term = isWide ? 60 : 8; term > 0; --term)
    fraction = x + term / 2.0 / fraction;
  Expr tail = exp(-x * x) * std::numbers::inv_sqrtpi / fraction;
  return select(x > (isWide ? 2 : 4), tail, 1 - erf(x)).to(narrow.element());
}

static Outcome expandMath(Operation *op) {
  // Vectors stay, and are refused by name.
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isIntOrFloat())
    return Outcome::Kept;
  Emitter e(op);
  auto x = [&](unsigned operand = 0) { return e(op->getOperand(operand)); };
  Expr result = TypeSwitch<Operation *, Expr>(op)
                    .Case([&](math::FPowIOp power) { return floatPower(e, power); })
                    .Case([&](math::IPowIOp power) { return integerPower(e, power); })
                    .Case([&](math::ExpM1Op) { return expMinusOne(x()); })
                    .Case([&](math::CbrtOp) { return cubeRoot(x()); })
                    .Case([&](math::ErfcOp) { return errorComplement(x()); })
                    .Case([&](math::IsNaNOp) { return isNan(x()); })
                    .Case([&](math::IsInfOp) { return abs(x()) == INFINITY; })
                    .Case([&](math::IsFiniteOp) { return abs(x()) < INFINITY; })
                    .Case([&](math::ClampFOp) { return max(min(x(), x(2)), x(1)); })
                    .Default(Expr());
  return result.isUnknown() ? Outcome::Kept : replaceBy(e, op, result);
}

Outcome expandScalarOp(Operation *op) {
  return TypeSwitch<Operation *, Outcome>(op)
      .Case<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          [](auto apply) { return expandAffine(apply, apply.getMap()); })
      .Default([](Operation *op) {
        StringRef dialect = op->getName().getDialectNamespace();
        if (dialect == "index")
          return expandIndex(op);
        return dialect == "math" ? expandMath(op) : Outcome::Kept;
      });
}

} // namespace piton::upstream
