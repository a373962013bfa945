// The vector ops that stand for each scalar op.

#include "Steps.h"

namespace piton::device {

using FloatTest = arith::CmpFPredicate;
using IntegerTest = arith::CmpIPredicate;

/// The op of `lt` for a function of one float, and whether it may work in place.
static std::pair<StringRef, Form> functionFor(Operation *op) {
  using Known = std::pair<StringRef, Form>;
  return TypeSwitch<Operation *, Known>(op)
      .Case([](math::AbsFOp) { return Known("abs", Form::Counted); })
      .Case([](math::LogOp) { return Known("ln", Form::Counted); })
      .Case([](math::RoundEvenOp) { return Known("round", Form::Apart); })
      .Case<math::SqrtOp, math::ExpOp>(
          [&](auto) { return Known(op->getName().stripDialect(), Form::Counted); })
      .Case<math::TanhOp, math::SinOp, math::CosOp, math::TanOp, math::AtanOp, math::ErfOp,
            math::FloorOp, math::CeilOp, math::TruncOp>(
          [&](auto) { return Known(op->getName().stripDialect(), Form::Apart); })
      .Default(Known());
}

bool hasVectorForm(Operation *op) {
  if (isa<arith::ConstantOp>(op))
    return true;
  if (op->getNumResults() != 1 || op->getNumOperands() == 0)
    return false;
  Type from = op->getOperands().back().getType(), to = op->getResult(0).getType();
  if (to.isInteger(64))
    return isa<arith::ExtSIOp, arith::FPToSIOp>(op) ? isVectorElement(from)
                                                    : isa<arith::ExtUIOp>(op) && from.isInteger(1);
  if (from.isInteger(64))
    return isa<arith::SIToFPOp>(op) && to.isF32();
  if (!isVectorElement(from) || !isVectorElement(to))
    return false;
  if (from.isInteger(1))
    return isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::SelectOp, arith::ExtUIOp,
               arith::ExtSIOp, arith::UIToFPOp>(op);
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op))
    return getConstantIntValue(op->getOperand(1)).value_or(-1) >= 0 &&
           getConstantIntValue(op->getOperand(1)) < 32;
  if (isa<arith::BitcastOp>(op))
    return from.getIntOrFloatBitWidth() == 32;
  return !functionFor(op).first.empty() ||
         isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp, arith::RemFOp,
             arith::NegFOp, arith::MaximumFOp, arith::MinimumFOp, math::RsqrtOp, math::PowFOp,
             arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::MaxSIOp, arith::MinSIOp,
             arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::CmpFOp, arith::CmpIOp,
             arith::SelectOp, arith::ExtFOp, arith::TruncFOp, arith::SIToFPOp, arith::FPToSIOp>(op);
}

namespace {

/// The comparison that chooses in an `arith.select`.
struct Choice {
  explicit Choice(Value value) {
    auto select = value.getDefiningOp<arith::SelectOp>();
    if (auto compare = select ? select.getCondition().getDefiningOp<arith::CmpFOp>() : nullptr) {
      test = compare.getPredicate();
      left = compare.getLhs();
      right = compare.getRhs();
      then = select.getTrueValue();
      otherwise = select.getFalseValue();
      using enum arith::CmpFPredicate;
      if (matchPattern(left, m_Constant()) && test >= OGT && test <= OLE) {
        std::swap(left, right);
        test = std::array{OLT, OLE, OGT, OGE}[llvm::to_underlying(test) - llvm::to_underlying(OGT)];
      }
    }
  }

  FloatTest test = FloatTest::AlwaysFalse;
  Value left, right, then, otherwise;
};

class BodyLowering {
public:
  explicit BodyLowering(Steps &steps) : steps(steps), e(steps.e), f32(e.getF32Type()) {}

  /// In the type that it is held in.
  void bind(Value argument, const Operand &source) { operands[argument] = widen(source); }

  Operand operandFor(Value value) {
    if (!operands.contains(value)) {
      Operation *op = value.getDefiningOp();
      bool isInside = op && isa<LocalMapOp>(op->getParentOp());
      Operand made = !isInside                    ? widen({value.getType(), e(value)})
                     : isa<arith::ConstantOp>(op) ? operandFor(e.clone(*op)->getResult(0))
                                                  : lower(op);
      operands[value] = made;
    }
    return operands.at(value);
  }

  Operand narrow(Operand x, Type stored) {
    x = number(x);
    if (stored.isInteger(1))
      return cast(cast(x, e.getF16Type()), e.getIntegerType(8, /*isSigned=*/false));
    std::optional<Operand> before = steps.inputOf(x, "cast");
    if (stored.isBF16())
      return before && before->element == stored ? *before : cast(x, stored);
    return x;
  }

private:
  //===--- Types ---===//

  static Operand viewAs(Operand x, Type element) {
    if (x.isScalar())
      x.scalar = x.scalar.bitcast(lt::scalarTypeOf(element));
    x.element = element;
    return x;
  }

  Operand constant(double value, Type element) {
    return {element,
            e.typed(element.isInteger() ? Expr(static_cast<int64_t>(value)) : value, element)};
  }

  Operand cast(const Operand &x, Type to, StringRef rounding = "rint") {
    if (x.element == to)
      return x;
    bool isExact = to.getIntOrFloatBitWidth() > x.element.getIntOrFloatBitWidth() &&
                   (to.isFloat() || x.element.isInteger());
    return steps.add("cast", Form::Apart, to, steps.spread(x),
                     Clause{"round", {isExact ? "none" : rounding}});
  }

  Operand widen(const Operand &x) {
    if (heldType(x.element) == x.element)
      return x;
    if (x.isScalar())
      return {f32, x.scalar.to(f32)};
    if (x.element.isBF16())
      return cast(x, f32);
    return cast(cast(viewAs(x, e.getIntegerType(8, /*isSigned=*/false)), e.getF16Type()), f32);
  }

  /// Rounds an `f32`. A cast stops at the largest finite number, so what overflows is first made
  /// infinite.
  Operand roundTo(Type type, Operand x, bool mayOverflow = true) {
    if (type.isF32())
      return x;
    if (mayOverflow) {
      double limit = type.isF16() ? 0x1.ffep15 : 0x1.ffp127;
      Operand size = steps.add("abs", Form::Counted, f32, steps.spread(x));
      x = select(compare("ge", size, constant(limit, f32)),
                 binary("mul", x, constant(HUGE_VAL, f32)), x);
    }
    return cast(cast(x, type), heldType(type));
  }

  //===--- Truths ---===//

  Operand bits(const Operand &x) { return x.isBits ? x : compare("ne", x, constant(0, f32)); }
  Operand number(const Operand &x) {
    return x.isBits ? select(x, constant(1, f32), constant(0, f32)) : x;
  }
  Operand invert(const Operand &x) {
    std::optional<Operand> before = steps.inputOf(x, "bitwise_not");
    return before && x.isBits ? *before : bitwise("bitwise_not", x);
  }

  Operand bitwise(StringRef mnemonic, ArrayRef<Operand> xs) {
    auto spread = llvm::map_to_vector(xs, [&](const Operand &x) { return steps.spread(x); });
    return steps.add(mnemonic, xs[0].isBits ? Form::BitWords : Form::Halves,
                     xs[0].isBits ? Type() : xs[0].element, spread);
  }

  Operand compare(StringRef mode, const Operand &a, const Operand &b) {
    if (a.isScalar() && !b.isScalar())
      return compare(llvm::StringSwitch<StringRef>(mode)
                         .Case("lt", "gt")
                         .Case("le", "ge")
                         .Case("gt", "lt")
                         .Case("ge", "le")
                         .Default(mode),
                     b, a);
    return steps.add(b.isScalar() ? "compare_scalar" : "compare", Form::Repeats, {},
                     {steps.spread(a), b}, Clause{"mode", {mode}});
  }

  Operand compare(FloatTest test, const Operand &a, const Operand &b) {
    using enum arith::CmpFPredicate;
    if (test == UNE)
      return compare("ne", a, b);
    if (test == ONE)
      return bitwise("bitwise_or", {compare("lt", a, b), compare("gt", a, b)});
    if (test == ORD)
      return bitwise("bitwise_and", {compare("eq", a, a), compare("eq", b, b)});
    if (test == AlwaysFalse)
      return compare("lt", a, a);
    if (test > ORD)
      return invert(compare(oppositeOf(test), a, b));
    return compare(stringifyEnum(test).drop_front(), a, b);
  }

  /// Integers have only `eq`.
  Operand compare(IntegerTest test, Operand a, Operand b) {
    using enum arith::CmpIPredicate;
    if (llvm::is_contained({ne, slt, sgt, ult, ugt}, test))
      return invert(compare(arith::invertPredicate(test), a, b));
    if (test == ule || test == uge) {
      a = binary("add", a, constant(INT32_MIN, a.element));
      b = binary("add", b, constant(INT32_MIN, a.element));
    }
    if (test != eq)
      a = binary(test == sle || test == ule ? "max" : "min", a, b);
    return compare("eq", a, b);
  }

  /// It only moves bits, so integers pass as floats.
  Operand select(const Operand &condition, const Operand &a, const Operand &b) {
    if (a.element.isInteger())
      return viewAs(select(condition, viewAs(a, f32), viewAs(b, f32)), a.element);
    if (a.isScalar() && !b.isScalar())
      return select(invert(condition), b, a);
    return steps.add("select", Form::Counted, a.element, {condition, steps.spread(a), b},
                     Clause{"mode", {b.isScalar() ? "tensor_scalar" : "tensor_tensor"}});
  }

  //===--- Arithmetic ---===//

  Operand negate(const Operand &x) {
    return x.isScalar() ? Operand{x.element, -x.scalar} : binary("mul", x, constant(-1, x.element));
  }

  Operand binary(StringRef mnemonic, const Operand &a, const Operand &b) {
    if (mnemonic == "div")
      return steps.add(mnemonic, Form::Strided, a.element,
                       {a.isScalar() ? steps.spread(a) : a, b.isScalar() ? steps.spread(b) : b});
    if (!a.isScalar() && !b.isScalar())
      return steps.add(mnemonic, Form::Strided, a.element, {a, b});
    if (mnemonic == "sub")
      return binary("add", a, negate(b));
    StringRef withScalar = e.getStringAttr(mnemonic + "s");
    return steps.add(withScalar, Form::Counted, a.element,
                     {steps.spread(b.isScalar() ? a : b), b.isScalar() ? b : a});
  }

  /// `nd` writes these as choices, and the device has an op for each.
  std::optional<Operand> lowerIdiom(arith::SelectOp op) {
    using enum arith::CmpFPredicate;
    Choice outer(op), inner(op.getFalseValue());
    Value x = outer.left;
    if (outer.test == UNE && outer.right == x && outer.then == x && inner.left == x &&
        inner.then == x && inner.otherwise == inner.right &&
        (inner.test == OGT || inner.test == OLT))
      return binary(inner.test == OGT ? "max" : "min", operandFor(x), operandFor(inner.right));
    if (!x || !matchPattern(outer.right, m_AnyZeroFloat()))
      return std::nullopt;
    bool keepsFirst = outer.test == OGT || outer.test == OGE;
    if ((!keepsFirst && outer.test != OLT) || (keepsFirst ? outer.then : outer.otherwise) != x)
      return std::nullopt;
    Value other = keepsFirst ? outer.otherwise : outer.then;
    Type held = heldType(x.getType());
    if (!keepsFirst && matchPattern(other, m_PosZeroFloat()))
      return steps.add("relu", Form::Counted, held, steps.spread(operandFor(x)));
    auto scaled = other.getDefiningOp<arith::MulFOp>();
    return scaled && scaled.getLhs() == x ? leakyRelu(x, scaled.getRhs()) : std::nullopt;
  }

  /// `relu(x) + select(x > 0, 0, x) * slope`, which has a second derivative, is the leaky ReLU of
  /// Python.
  std::optional<Operand> lowerIdiom(arith::AddFOp op) {
    auto scaled = op.getRhs().getDefiningOp<arith::MulFOp>();
    if (!scaled)
      return std::nullopt;
    Choice positive(op.getLhs()), negative(scaled.getLhs());
    Value x = positive.left;
    auto dropsWhere = [&](const Choice &choice, FloatTest test) {
      return choice.test == test && choice.left == x && choice.otherwise == x &&
             matchPattern(choice.right, m_AnyZeroFloat()) &&
             matchPattern(choice.then, m_AnyZeroFloat());
    };
    if (!dropsWhere(positive, FloatTest::OLT) || !dropsWhere(negative, FloatTest::OGT))
      return std::nullopt;
    return leakyRelu(x, scaled.getRhs());
  }

  std::optional<Operand> leakyRelu(Value x, Value slope) {
    APFloat known(0.0);
    if (!matchPattern(slope, m_ConstantFloat(&known)) || !known.isFinite() || x.getType().isBF16())
      return std::nullopt;
    return steps.add("leaky_relu", Form::Counted, x.getType(),
                     {steps.spread(operandFor(x)), operandFor(slope)});
  }

  Operand lower(Operation *op) {
    std::optional<Operand> idiom =
        TypeSwitch<Operation *, std::optional<Operand>>(op)
            .Case<arith::SelectOp, arith::AddFOp>([&](auto known) { return lowerIdiom(known); })
            .Default(std::nullopt);
    if (idiom)
      return *idiom;
    auto in =
        llvm::map_to_vector(op->getOperands(), [&](Value value) { return operandFor(value); });
    Type type = op->getResult(0).getType();
    if (op->getNumOperands() == 1 && isa<CastOpInterface>(op))
      return convert(op, in[0], type);
    if (isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp>(op))
      return logic(op, in[0], in[1]);
    Operand result = compute(op, in);
    bool isExact =
        isa<arith::SelectOp, arith::NegFOp, arith::MaximumFOp, arith::MinimumFOp, math::AbsFOp>(op);
    bool mayOverflow =
        isa<arith::ArithDialect>(op->getDialect()) || isa<math::ExpOp, math::PowFOp>(op);
    return type.isBF16() && !isExact ? roundTo(type, result, mayOverflow) : result;
  }

  Operand logic(Operation *op, Operand a, Operand b) {
    if (op->getResult(0).getType().isInteger(1)) {
      a = bits(a);
      if (isa<arith::XOrIOp>(op) && matchPattern(op->getOperand(1), m_One()))
        return invert(a);
      b = bits(b);
    }
    if (!isa<arith::XOrIOp>(op))
      return bitwise(isa<arith::AndIOp>(op) ? "bitwise_and" : "bitwise_or", {a, b});
    return bitwise("bitwise_and",
                   {bitwise("bitwise_or", {a, b}), invert(bitwise("bitwise_and", {a, b}))});
  }

  Operand convert(Operation *op, Operand x, Type type) {
    if (isa<arith::BitcastOp>(op))
      return viewAs(x, type);
    bool isTruth = op->getOperand(0).getType().isInteger(1);
    x = isTruth && isa<arith::ExtSIOp>(op) ? negate(number(x)) : number(x);
    if (type.isFloat())
      return roundTo(type, cast(x, f32), !isTruth);
    return cast(x.element.isInteger() ? x : cast(x, f32), type, "trunc");
  }

  Operand compute(Operation *op, ArrayRef<Operand> in) {
    const Operand &a = in[0], &b = in.back();
    auto apply = [&](StringRef mnemonic, Form form) {
      return steps.add(mnemonic, form, a.element, steps.spread(a));
    };
    auto shift = [&](StringRef mnemonic, bool isSigned) {
      Type type = isSigned ? a.element : e.getIntegerType(32, /*isSigned=*/false);
      Operand x = viewAs(steps.spread(a), type);
      return viewAs(steps.add(mnemonic, Form::Counted, type, {x, b}), a.element);
    };
    return TypeSwitch<Operation *, Operand>(op)
        .Case<arith::AddFOp, arith::AddIOp, arith::SubFOp, arith::SubIOp, arith::MulFOp,
              arith::MulIOp, arith::DivFOp, arith::MaximumFOp, arith::MaxSIOp, arith::MinimumFOp,
              arith::MinSIOp>(
            [&](auto) { return binary(op->getName().stripDialect().take_front(3), a, b); })
        .Case([&](arith::NegFOp) { return negate(a); })
        .Case<arith::RemFOp, math::PowFOp>([&](auto) {
          bool isPower = isa<math::PowFOp>(op);
          return steps.add(isPower ? "power" : "fmod", Form::Apart, a.element,
                           {steps.spread(a), isPower ? b : steps.spread(b)});
        })
        // The device's own `rsqrt` is only an estimate.
        .Case([&](math::RsqrtOp) {
          return binary("div", constant(1, a.element), apply("sqrt", Form::Counted));
        })
        .Case([&](arith::ShLIOp) { return shift("shift_left", false); })
        .Case([&](arith::ShRUIOp) { return shift("shift_right", false); })
        .Case([&](arith::ShRSIOp) { return shift("shift_right", true); })
        .Case<arith::CmpFOp, arith::CmpIOp>(
            [&](auto test) { return compare(test.getPredicate(), a, b); })
        .Case([&](arith::SelectOp) { return select(bits(a), number(in[1]), number(b)); })
        .Default([&](Operation *) { return std::apply(apply, functionFor(op)); });
  }

  Steps &steps;
  LtBuilder &e;
  Type f32;
  DenseMap<Value, Operand> operands;
};

} // namespace

Operand lowerBody(Steps &steps, Block &body, ArrayRef<Operand> sources, Type stored) {
  BodyLowering lowering(steps);
  for (auto [argument, source] : llvm::zip_equal(body.getArguments(), sources))
    lowering.bind(argument, source);
  return lowering.narrow(lowering.operandFor(body.back().getOperand(0)), stored);
}

} // namespace piton::device
