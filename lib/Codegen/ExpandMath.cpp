// Expands maths functions and 16-bit floats into inline code.
//
//   %y = math.exp %x : vector<8xf32>   =>   %p = math.fma ... : vector<8xf32>
//                                           ... the rest of a polynomial

#include "DotProducts.h"
#include "Maths.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Rounding.h"
#include "piton/Dialect/Piton/IR/Stages.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/TypeSwitch.h"

namespace piton {
#define GEN_PASS_DEF_EXPANDMATHPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

static bool isShortFloat(Type type) {
  return isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type));
}

static Type withF32(Type type) {
  Type f32 = Float32Type::get(type.getContext());
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(f32) : f32;
}

/// An integer as an f64, with the bits that do not fit rounded to odd.
static Expr oddDouble(const Expr &integer) {
  if (integer.width() < 64)
    return integer.toFloat(64);
  constexpr int64_t kExact = int64_t{1} << 53, kLost = 0x7FF;
  Expr fits = integer.isUnsigned() ? integer < kExact : isWithin(integer, -kExact, kExact);
  Expr odd = (integer | ((integer & kLost) + kLost)) & ~kLost;
  return select(fits, integer, odd).toFloat(64);
}

/// `a * b + c` of 16-bit floats as an f64, rounded to odd. The product is exact.
static Expr oddMultiplyAdd(const Expr &a, const Expr &b, const Expr &c) {
  auto widen = [](const Expr &x) { return x.toFloat(32).toFloat(64); };
  Expr product = widen(a) * widen(b), addend = widen(c), sum = product + addend;
  // Knuth's two-sum gives what the addition lost.
  Expr taken = sum - product, lost = (product - (sum - taken)) + (addend - taken);
  Expr towardsZero = select((lost.bits() ^ sum.bits()) < 0, sum.bits() - 1, sum.bits());
  return select(abs(lost) > 0, (towardsZero | 1).bitcast(sum.element()), sum);
}

/// Rounding to odd on the way keeps the last rounding right.
static Expr narrowDouble(const Expr &x, Type element) {
  return convertSaturating(x, x.emitter().getF32Type(), Rounding::Odd).to(element);
}

/// Does an op on 16-bit floats in f32, or on their bits. Conversions to and from f32 stay.
static Expr promote(Emitter &e, Operation *op, const Target &) {
  Type resultType = op->getResult(0).getType(), element = getElementTypeOrSelf(resultType);
  if (isa<arith::BitcastOp>(op) ||
      !(isShortFloat(resultType) || llvm::any_of(op->getOperandTypes(), isShortFloat)))
    return {};
  Expr x = e(op->getOperand(0));
  if (isa<arith::ExtFOp>(op))
    return element.isF32() ? Expr() : x.toFloat(32).to(element);
  if (isa<arith::TruncFOp>(op))
    return x.element().isF32() ? Expr() : narrowDouble(x, element);
  if (isa<arith::SIToFPOp, arith::UIToFPOp>(op)) {
    bool isSigned = isa<arith::SIToFPOp>(op);
    if (x.width() == 1)
      x = select(x, isSigned ? -1 : 1, 0).toInt(8);
    x = x.asUnsigned(!isSigned);
    return x.width() <= 16 ? x.toFloat(32).to(element) : narrowDouble(oddDouble(x), element);
  }
  if (auto fma = dyn_cast<math::FmaOp>(op))
    return narrowDouble(oddMultiplyAdd(x, e(fma.getB()), e(fma.getC())), element);
  if (isa<arith::SelectOp>(op))
    return select(x, e(op->getOperand(1)).bits(), e(op->getOperand(2)).bits()).bitcast(element);
  if (isa<arith::NegFOp, math::AbsFOp>(op))
    return (isa<arith::NegFOp>(op) ? x.bits() ^ INT16_MIN : x.bits() & INT16_MAX).bitcast(element);

  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return e.value(e(operand).toFloat(32)); });
  Operation *wide = e.clone(*op);
  wide->setOperands(operands);
  if (isShortFloat(resultType))
    wide->getResult(0).setType(withF32(resultType));
  return Expr(e, wide->getResult(0)).to(element);
}

static bool givesF32(Operation *op) { return getElementTypeOrSelf(op->getResult(0)).isF32(); }

static Expr expandFunction(Emitter &e, Operation *op, const Target &target) {
  Maths maths(e, target);
  if (auto saturate = dyn_cast<SaturateOp>(op))
    return maths.saturate(e(saturate.getX()), saturate.getLimit().convertToDouble());
  if (auto dot = dyn_cast<DotOp>(op))
    return addDot(e, target, dot.getKind(), e(dot.getLeft()), e(dot.getRight()),
                  e.typed(0, dot.getType()));
  if (isa<arith::RemFOp>(op) && givesF32(op) && target.hasRounding)
    return maths.remainder(e(op->getOperand(0)), e(op->getOperand(1)));
  if (!isa<math::MathDialect>(op->getDialect()))
    return {};
  Expr x = e(op->getOperand(0));
  Expr inAnyType = TypeSwitch<Operation *, Expr>(op)
                       .Case([&](math::ExpOp) { return maths.exp(x); })
                       .Case([&](math::LogOp) { return maths.log(x); })
                       .Case([&](math::Log1pOp) { return maths.log1p(x); })
                       .Case([&](math::TanhOp) { return maths.tanh(x); })
                       .Case([&](math::AsinhOp) { return maths.asinh(x); })
                       .Case([&](math::AcoshOp) { return maths.acosh(x); })
                       .Case([&](math::AtanhOp) { return maths.atanh(x); })
                       .Case([&](math::PowFOp power) { return maths.pow(x, e(power.getRhs())); })
                       .Case([&](math::SinOp) { return maths.sin(x); })
                       .Case([&](math::CosOp) { return maths.cos(x); })
                       .Case([&](math::ErfOp) { return maths.erf(x); })
                       .Case([&](math::RsqrtOp) { return 1 / sqrt(x); })
                       .Default(Expr());
  if (!inAnyType.isUnknown() || !givesF32(op))
    return inAnyType;
  return TypeSwitch<Operation *, Expr>(op)
      .Case([&](math::TanOp) { return maths.tan(x); })
      .Case([&](math::AsinOp) { return maths.asin(x); })
      .Case([&](math::AcosOp) { return maths.acos(x); })
      .Case([&](math::AtanOp) { return maths.atan(x); })
      .Case([&](math::SinhOp) { return maths.sinh(x); })
      .Case([&](math::CoshOp) { return maths.cosh(x); })
      .Case([&](math::RoundOp) { return trunc(x + copySign(0x1.fffffep-2, x)); })
      .Default(Expr());
}

static Expr expandRounding(Emitter &e, Operation *op, const Target &target) {
  if (target.hasRounding ||
      !isa<math::RoundEvenOp, math::FloorOp, math::CeilOp, math::TruncOp>(op) || !givesF32(op))
    return {};
  Expr x = e(op->getOperand(0)), size = abs(x);
  Expr nearest = copySign(select(size < 0x1p23, (size + 0x1p23) - 0x1p23, size), x);
  if (isa<math::RoundEvenOp>(op))
    return nearest;
  if (isa<math::TruncOp>(op))
    return copySign(select(abs(nearest) > size, abs(nearest) - 1, nearest), x);
  return copySign(isa<math::FloorOp>(op) ? select(nearest > x, nearest - 1, nearest)
                                         : select(nearest < x, nearest + 1, nearest),
                  x);
}

static Expr widenBits(const Expr &x, Type f32) {
  Expr bits = x.bits().asUnsigned().toInt(32).asUnsigned(false);
  if (x.element().isBF16())
    return (bits << 16).bitcast(f32);
  Expr size = bits & 0x7FFF;
  Expr normal = (size << 13) +
                select(size >= 0x7C00, size.emitter().typed(224 << 23, size.type()), 112 << 23);
  Expr subnormal = (size.toFloat(32) * 0x1p-24).bits();
  return (select(size < 0x400, subnormal, normal) | ((bits & 0x8000) << 16)).bitcast(f32);
}

static Expr narrowBits(const Expr &x, Type target) {
  Expr bits = x.bits();
  if (target.isBF16()) {
    Expr rounded = bits + 0x7FFF + ((bits >> 16) & 1);
    return (select(isNan(x), bits | 0x400000, rounded) >> 16).toInt(16).bitcast(target);
  }
  Expr size = bits & INT32_MAX;
  Expr normal = min((size - (112 << 23) + 0xFFF + ((size >> 13) & 1)) >> 13, 0x7C00);
  // Added to a half, a small number is rounded to the steps of f16's subnormals.
  Expr subnormal = (abs(x) + 0.5).bits() - (126 << 23);
  Expr result = select(isNan(x), 0x7E00, select(size < (113 << 23), subnormal, normal));
  return (result | ((bits >> 16) & INT16_MIN)).toInt(16).bitcast(target);
}

/// LLVM would call a library for each lane, or for bf16 use an instruction that loses subnormals.
static Expr expandConversion(Emitter &e, Operation *op, const Target &target) {
  if (!isa<arith::ExtFOp, arith::TruncFOp>(op))
    return {};
  Expr x = e(op->getOperand(0));
  Type to = getElementTypeOrSelf(op->getResult(0)),
       narrow = isa<arith::ExtFOp>(op) ? x.element() : to;
  if (!narrow.isBF16() && !(narrow.isF16() && !target.hasHalfConversion))
    return {};
  return narrow == to ? narrowBits(x, to) : widenBits(x, to);
}

namespace {

/// A polynomial is a long chain, in which each step waits for the last. So the expansions of an
/// unrolled loop's copies of an op take turns, step by step, and the CPU overlaps them.
class Weaver {
public:
  /// The expansion of `op` is what lies between `before` and it.
  void weave(Operation *before, Operation *op) {
    SmallVector<Operation *> steps;
    for (Operation *step = op->getPrevNode(); step != before; step = step->getPrevNode())
      steps.push_back(step);
    if (continues(before, op, steps)) {
      for (auto [step, twin] : llvm::zip_equal(steps, lastSteps))
        step->moveAfter(twin);
    } else {
      woven.clear();
    }
    woven.insert_range(steps);
    lastSteps = std::move(steps);
  }

private:
  static constexpr size_t kMostChains = 4;

  bool continues(Operation *before, Operation *op, ArrayRef<Operation *> steps) const {
    auto areAlike = [](Operation *a, Operation *b) { return a->getName() == b->getName(); };
    auto isWoven = [&](Value operand) { return woven.contains(operand.getDefiningOp()); };
    return !steps.empty() && llvm::equal(steps, lastSteps, areAlike) &&
           before == lastSteps.front() && woven.size() < kMostChains * steps.size() &&
           llvm::none_of(op->getOperands(), isWoven);
  }

  /// From last to first.
  SmallVector<Operation *> lastSteps;
  DenseSet<Operation *> woven;
};

struct ExpandMath : piton::impl::ExpandMathPassBase<ExpandMath> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(requireGuards(module)))
      return signalPassFailure();
    Target target = Target::of(module);
    // Each step may build ops that a later one expands.
    for (auto step : {promote, expandFunction, expandRounding, expandConversion}) {
      Weaver weaver;
      module.walk<WalkOrder::PreOrder>([&](Operation *op) {
        // Some expansions branch, which a lane cannot.
        if (isa<LanesOp>(op))
          return WalkResult::skip();
        bool isArithmetic = isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) ||
                            isa<SaturateOp, DotOp>(op);
        if (!isArithmetic || op->getNumOperands() == 0)
          return WalkResult::advance();
        Emitter e(op);
        Operation *before = op->getPrevNode();
        Expr expanded = step(e, op, target);
        if (expanded.isUnknown())
          return WalkResult::advance();
        op->getResult(0).replaceAllUsesWith(e.value(expanded, op->getResult(0).getType()));
        weaver.weave(before, op);
        op->erase();
        return WalkResult::skip();
      });
    }
  }
};

} // namespace
