// Scalar ops as C++ expressions that give the same bits.
//
// A signless integer is held in the signed type of its width. The scalar unit computes only in
// `float`, so narrower floats are widened for each op.

#include "Printer.h"

#include "llvm/ADT/StringExtras.h"

namespace piton::device {

static unsigned widthOf(Type type) { return type.isIndex() ? 64 : type.getIntOrFloatBitWidth(); }

Code infix(const Code &a, StringRef symbol, const Code &b) {
  auto binding = llvm::StringSwitch<Code::Binding>(symbol)
                     .Cases({"*", "/", "%"}, Code::Product)
                     .Cases({"+", "-"}, Code::Sum)
                     .Cases({"<<", ">>"}, Code::Shift)
                     .Cases({"&", "|", "^"}, Code::Bits)
                     .Cases({"&&", "||"}, Code::Logic)
                     .Default(Code::Comparison);
  // Beyond sums and products, brackets are clearer than the rules.
  auto tighter = binding == Code::Shift || binding == Code::Bits
                     ? Code::Unary
                     : static_cast<Code::Binding>(binding - 1);
  if (symbol == "+" && b.binding == Code::Unary && b.text[0] == '-' &&
      llvm::all_of(StringRef(b.text).drop_front(), llvm::isDigit))
    return infix(a, "-", Code(b.text.substr(1)));
  return Code(a.within(binding <= Code::Sum ? binding : tighter) + " " + symbol + " " +
                  b.within(tighter),
              binding);
}

Code integerLiteral(int64_t number) {
  Code code = number == INT64_MIN   ? Code("INT64_MIN")
              : number == INT32_MIN ? Code("INT32_MIN")
                                    : Code(Twine(number), number < 0 ? Code::Unary : Code::Atom);
  code.isNarrow = llvm::isInt<32>(number);
  return code;
}

static Code choiceOf(const Code &condition, const Code &a, const Code &b) {
  Code code(condition.within(Code::Logic) + " ? " + a.within(Code::Logic) + " : " +
                b.within(Code::Logic),
            Code::Choice);
  code.isNarrow = a.isNarrow && b.isNarrow;
  return code;
}

static Code prefix(StringRef symbol, const Code &x) {
  return Code(symbol + x.within(Code::Atom), Code::Unary);
}

Code Printer::constantCode(TypedAttr constant) {
  Type type = constant.getType();
  std::string name = typeOf(type);
  if (auto integer = dyn_cast<IntegerAttr>(constant)) {
    if (type.isInteger(1))
      return Code(integer.getValue().isZero() ? "false" : "true");
    return hasFailed ? Code() : integerLiteral(integer.getValue().getSExtValue());
  }
  auto real = dyn_cast<FloatAttr>(constant);
  if (!real || hasFailed) {
    refuse(current, "is no number");
    return {};
  }
  if (real.getValue().isNaN())
    return Code(llvm::formatv("BitCast<{0}, uint{1}_t>({2:x})", name, widthOf(type),
                              real.getValue().bitcastToAPInt().getZExtValue()));
  std::string text = floatLiteral(static_cast<float>(real.getValueAsDouble()));
  return fromFloat(Code(text, text[0] == '-' ? Code::Unary : Code::Atom), type);
}

//===--- Floats ---===//

Code Printer::asFloat(Value x) {
  if (FloatAttr real; matchPattern(x, m_Constant(&real)) && !real.getValue().isNaN())
    return constantCode(FloatAttr::get(Float32Type::get(x.getContext()), real.getValueAsDouble()));
  if (x.getType().isF32())
    return codeOf(x);
  return x.getType().isF16() ? castTo("float", codeOf(x)) : Code(callOf("ToFloat", textOf(x)));
}

Code Printer::fromFloat(const Code &x, Type type) {
  if (type.isF32())
    return x;
  return type.isF16() ? castTo("half", x) : Code(callOf("ToBfloat16", x.text));
}

static Code compareFloats(arith::CmpFPredicate test, const Code &a, const Code &b) {
  using enum arith::CmpFPredicate;
  static constexpr std::array<StringRef, 6> kSymbols = {"", "==", ">", ">=", "<", "<="};
  if (test == AlwaysFalse || test == UNE)
    return test == UNE ? infix(a, "!=", b) : Code("false");
  if (test == ONE)
    return infix(infix(a, "<", b), "||", infix(a, ">", b));
  if (test == ORD)
    return infix(infix(a, "==", a), "&&", infix(b, "==", b));
  if (test > ORD)
    return prefix("!", compareFloats(oppositeOf(test), a, b));
  return infix(a, kSymbols[llvm::to_underlying(test)], b);
}

std::optional<Code> Printer::floatCode(Operation *op) {
  Code a = asFloat(op->getOperand(0)), b = asFloat(op->getOperands().back());
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    return compareFloats(compare.getPredicate(), a, b);
  auto unlessNan = [&](StringRef symbol) {
    return choiceOf(infix(infix(a, "!=", a), "||", infix(b, symbol, a)), b, a);
  };
  std::optional<Code> result =
      TypeSwitch<Operation *, std::optional<Code>>(op)
          .Case([&](arith::AddFOp) { return infix(a, "+", b); })
          .Case([&](arith::SubFOp) { return infix(a, "-", b); })
          .Case([&](arith::MulFOp) { return infix(a, "*", b); })
          .Case([&](arith::DivFOp) { return infix(a, "/", b); })
          .Case([&](arith::NegFOp) { return prefix("-", a); })
          .Case([&](arith::MaximumFOp) { return Code(callOf("FloatMax", {a.text, b.text})); })
          .Case([&](arith::MinimumFOp) { return Code(callOf("FloatMin", {a.text, b.text})); })
          .Case([&](arith::MaxNumFOp) { return unlessNan(">"); })
          .Case([&](arith::MinNumFOp) { return unlessNan("<"); })
          .Case([&](math::AbsFOp) { return Code(callOf("abs", a.text)); })
          .Case([&](math::SqrtOp) { return Code(callOf("sqrt", a.text)); })
          .Default(std::nullopt);
  return result ? std::optional(fromFloat(*result, op->getResult(0).getType())) : result;
}

//===--- Integers ---===//

/// In 64 bits, where no narrower sum or product overflows.
Code Printer::asSigned(Value x) {
  if (x.getType().isInteger(1))
    return prefix("-", castTo("int64_t", codeOf(x)));
  return widthOf(x.getType()) == 64 && !codeOf(x).isNarrow ? codeOf(x)
                                                           : castTo("int64_t", codeOf(x));
}

Code Printer::asUnsigned(Value x) {
  if (APInt known; matchPattern(x, m_ConstantInt(&known)))
    return Code(Twine(known.getZExtValue()) + (widthOf(x.getType()) == 64 ? "ULL" : "U"));
  unsigned width = widthOf(x.getType());
  Code own = castTo("uint" + Twine(std::max(width, 8U)) + "_t", codeOf(x));
  return width < 32 ? castTo("uint32_t", own) : own;
}

Code Printer::wrapped(const Code &x, Type type) {
  return type.isInteger(1) ? infix(infix(x, "&", Code("1")), "!=", Code("0"))
                           : castTo(typeOf(type), x);
}

std::optional<Code> Printer::integerCode(Operation *op) {
  Value x = op->getOperand(0), y = op->getOperands().back();
  Type type = x.getType();
  bool isTruth = type.isInteger(1), isWide = widthOf(type) == 64;
  Code a = isTruth ? asSigned(x) : codeOf(x), b = isTruth ? asSigned(y) : codeOf(y);
  auto own = [&](const Code &wide) { return isWide ? wide : wrapped(wide, type); };
  auto onSigned = [&](StringRef symbol) {
    return own(infix(isWide && !b.isNarrow ? a : asSigned(x), symbol, b));
  };
  auto onUnsigned = [&](StringRef symbol) {
    return wrapped(infix(asUnsigned(x), symbol, asUnsigned(y)), type);
  };
  // Counting in `index` does not overflow, but other integers may wrap on purpose.
  auto wrapping = [&](StringRef symbol) {
    return type.isInteger(64) ? onUnsigned(symbol) : onSigned(symbol);
  };
  auto onBits = [&](StringRef symbol, StringRef onTruths) {
    if (isTruth)
      return infix(codeOf(x), onTruths, codeOf(y));
    return widthOf(type) == 32 ? infix(a, symbol, b) : onSigned(symbol);
  };
  auto helper = [&](StringRef name) { return own(Code(callOf(name, {a.text, b.text}))); };
  auto pick = [&](StringRef symbol) {
    return choiceOf(infix(asUnsigned(x), symbol, asUnsigned(y)), codeOf(x), codeOf(y));
  };
  return TypeSwitch<Operation *, std::optional<Code>>(op)
      .Case([&](arith::AddIOp) { return wrapping("+"); })
      .Case([&](arith::SubIOp) { return wrapping("-"); })
      .Case([&](arith::MulIOp) { return wrapping("*"); })
      .Case([&](arith::DivSIOp) { return onSigned("/"); })
      .Case([&](arith::RemSIOp) { return onSigned("%"); })
      .Case([&](arith::ShRSIOp) { return own(infix(asSigned(x), ">>", b)); })
      .Case([&](arith::DivUIOp) { return onUnsigned("/"); })
      .Case([&](arith::RemUIOp) { return onUnsigned("%"); })
      .Case([&](arith::ShRUIOp) { return onUnsigned(">>"); })
      .Case([&](arith::ShLIOp) { return onUnsigned("<<"); })
      .Case([&](arith::AndIOp) { return onBits("&", "&&"); })
      .Case([&](arith::OrIOp) { return onBits("|", "||"); })
      .Case([&](arith::XOrIOp) {
        return isTruth && textOf(y) == "true" ? prefix("!", codeOf(x)) : onBits("^", "!=");
      })
      .Case([&](arith::MinSIOp) { return helper("MinOf"); })
      .Case([&](arith::MaxSIOp) { return helper("MaxOf"); })
      .Case([&](arith::CeilDivSIOp) { return helper("DivideUp"); })
      .Case([&](arith::FloorDivSIOp) { return helper("DivideDown"); })
      .Case([&](arith::MinUIOp) { return pick("<"); })
      .Case([&](arith::MaxUIOp) { return pick(">"); })
      .Case([&](arith::CeilDivUIOp) {
        Code rest = infix(infix(asUnsigned(x), "%", asUnsigned(y)), "!=", Code("0"));
        return wrapped(infix(infix(asUnsigned(x), "/", asUnsigned(y)), "+", rest), type);
      })
      .Case([&](math::AbsIOp) {
        return own(choiceOf(infix(a, "<", Code("0")), prefix("-", asSigned(x)), a));
      })
      .Case([&](math::CtPopOp) {
        return own(Code(callOf("ScalarGetCountOfValue<1>", asUnsigned(x).text)));
      })
      .Case([&](math::CountLeadingZerosOp) {
        return own(infix(Code(callOf("ScalarCountLeadingZero", asUnsigned(x).text)), "-",
                         integerLiteral(64 - widthOf(type))));
      })
      .Case([&](math::CountTrailingZerosOp) {
        return own(choiceOf(infix(a, "==", Code("0")), integerLiteral(widthOf(type)),
                            Code(callOf("ScalarGetSFFValue<1>", asUnsigned(x).text))));
      })
      .Case([&](arith::CmpIOp compare) {
        static constexpr std::array<StringRef, 10> kSymbols = {"==", "!=", "<",  "<=", ">",
                                                               ">=", "<",  "<=", ">",  ">="};
        StringRef symbol = kSymbols[llvm::to_underlying(compare.getPredicate())];
        return compare.getPredicate() >= arith::CmpIPredicate::ult
                   ? infix(asUnsigned(x), symbol, asUnsigned(y))
                   : infix(a, symbol, b);
      })
      .Default(std::nullopt);
}

//===--- Conversions ---===//

std::optional<Code> Printer::conversionCode(Operation *op) {
  Value x = op->getOperand(0);
  Type from = x.getType(), to = op->getResult(0).getType();
  auto resized = [&](bool isSigned) {
    if (widthOf(to) <= widthOf(from))
      return widthOf(to) == widthOf(from) ? codeOf(x) : wrapped(codeOf(x), to);
    return castTo(typeOf(to), from.isInteger(1) && isSigned
                                  ? asSigned(x)
                                  : (isSigned || from.isInteger(1) ? codeOf(x) : asUnsigned(x)));
  };
  return TypeSwitch<Operation *, std::optional<Code>>(op)
      .Case<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp>(
          [&](auto) { return resized(true); })
      .Case<arith::IndexCastUIOp, arith::ExtUIOp>([&](auto) { return resized(false); })
      .Case([&](lt::SignlessOp) { return castTo(typeOf(to), codeOf(x)); })
      .Case<arith::ExtFOp, arith::TruncFOp>([&](auto) { return fromFloat(asFloat(x), to); })
      .Case([&](arith::SIToFPOp) {
        return fromFloat(castTo("float", from.isInteger(1) ? asSigned(x) : codeOf(x)), to);
      })
      .Case([&](arith::UIToFPOp) {
        return fromFloat(castTo("float", from.isInteger(1) ? codeOf(x) : asUnsigned(x)), to);
      })
      .Case([&](arith::FPToSIOp) {
        return to.isInteger(1) ? wrapped(castTo("int64_t", asFloat(x)), to)
                               : castTo(typeOf(to), asFloat(x));
      })
      .Case([&](arith::FPToUIOp) { return wrapped(castTo("uint64_t", asFloat(x)), to); })
      .Case([&](arith::BitcastOp) {
        return Code(callOf("BitCast<" + typeOf(to) + ", " + typeOf(from) + ">", textOf(x)));
      })
      .Default(std::nullopt);
}

std::optional<Code> Printer::scalarCode(Operation *op) {
  if (!isa<lt::SignlessOp>(op) && !isa<arith::ArithDialect, math::MathDialect>(op->getDialect()))
    return std::nullopt;
  if (auto constant = dyn_cast<arith::ConstantOp>(op))
    return constantCode(constant.getValue());
  if (auto choice = dyn_cast<arith::SelectOp>(op))
    return choiceOf(codeOf(choice.getCondition()), passed(choice.getTrueValue()),
                    passed(choice.getFalseValue()));
  if (op->getNumResults() != 1 || typeOf(op->getResult(0).getType()).empty() || hasFailed)
    return std::nullopt;
  if (std::optional<Code> converted = conversionCode(op))
    return converted;
  return op->getOperand(0).getType().isFloat() ? floatCode(op) : integerCode(op);
}

} // namespace piton::device
