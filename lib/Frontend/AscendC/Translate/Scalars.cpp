// Types, constants and scalar arithmetic.

#include "../Recorded.h"
#include "Translator.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"

#include <cmath>

using namespace piton;
using namespace piton::ascendc;
using llvm::Instruction;
using Predicate = arith::CmpIPredicate;
using FloatPredicate = arith::CmpFPredicate;

Type Translator::typeOf(llvm::Value *value) {
  llvm::Type *type = value->getType();
  if (isHandle(type)) {
    unsigned space = type->getPointerAddressSpace();
    if (space == TensorHandle)
      return tensorTypeOf(value);
    return b.getType<lt::QueueType>(ShapedType::kDynamic, b.getIntegerType(8, false),
                                    static_cast<lt::Position>(space - FirstQueue));
  }
  if (type->isPointerTy())
    return b.getI64Type();
  if (type->isIntegerTy() &&
      llvm::is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()))
    return b.getIntegerType(type->getIntegerBitWidth());
  if (type->isHalfTy() || type->isBFloatTy())
    return type->isHalfTy() ? b.getF16Type() : b.getBF16Type();
  if (type->isFloatTy() || type->isDoubleTy())
    return type->isFloatTy() ? b.getF32Type() : b.getF64Type();
  std::string name;
  llvm::raw_string_ostream(name) << *type;
  return refuse("this code works on '" + name + "', which is missing from Piton; use floats, " +
                "and integers of 8 to 64 bits")
      .getType();
}

Value Translator::integer(int64_t number, Type type) {
  type = type ? type : b.getI64Type();
  APInt bits = APInt(64, number).trunc(type.getIntOrFloatBitWidth());
  return arith::ConstantOp::create(b, b.getIntegerAttr(type, bits));
}

Value Translator::resize(Value number, Type type, bool isSigned) {
  if (number.getType() == type)
    return number;
  if (number.getType().isIndex())
    return b.createOrFold<arith::IndexCastOp>(type, number);
  if (number.getType().getIntOrFloatBitWidth() > type.getIntOrFloatBitWidth())
    return b.createOrFold<arith::TruncIOp>(type, number);
  return isSigned ? b.createOrFold<arith::ExtSIOp>(type, number)
                  : b.createOrFold<arith::ExtUIOp>(type, number);
}

Value Translator::valueOf(llvm::Value *value) {
  auto *constant = dyn_cast<llvm::Constant>(value);
  return constant ? translateConstant(*constant) : values.lookup(value);
}

Value Translator::valueFor(llvm::Value *value, llvm::Value *merged) {
  if (isHandle(value->getType()))
    return isa<llvm::Constant>(value) ? placeholder(typeOf(merged))
                                      : reinterpret(valueOf(value), typeOf(merged));
  if (value->getType()->isPointerTy() && !provenance.objectOf(merged))
    return addressOf(value);
  return valueOf(value);
}

Value Translator::translateConstant(llvm::Constant &constant) {
  Type type = typeOf(&constant);
  if (hasFailed || isa<llvm::UndefValue, llvm::ConstantPointerNull, llvm::GlobalValue>(constant))
    return placeholder(type);
  if (auto *whole = dyn_cast<llvm::ConstantInt>(&constant))
    return integer(whole->getSExtValue(), type);
  if (auto *real = dyn_cast<llvm::ConstantFP>(&constant))
    return arith::ConstantOp::create(b, b.getFloatAttr(type, real->getValue()));
  if (auto *step = dyn_cast<llvm::GEPOperator>(&constant))
    return translateStep(*step);
  if (auto *expression = dyn_cast<llvm::ConstantExpr>(&constant);
      expression && expression->isCast())
    return translateCast(*cast<llvm::Operator>(expression));
  return refuse("this constant is missing from Piton", type);
}

static StringRef arithmeticOpOf(unsigned opcode) {
  static const DenseMap<unsigned, StringRef> names = {
      {Instruction::Add, "addi"},       {Instruction::Sub, "subi"},
      {Instruction::Mul, "muli"},       {Instruction::SDiv, "divsi"},
      {Instruction::UDiv, "divui"},     {Instruction::SRem, "remsi"},
      {Instruction::URem, "remui"},     {Instruction::And, "andi"},
      {Instruction::Or, "ori"},         {Instruction::Xor, "xori"},
      {Instruction::Shl, "shli"},       {Instruction::AShr, "shrsi"},
      {Instruction::LShr, "shrui"},     {Instruction::FAdd, "addf"},
      {Instruction::FSub, "subf"},      {Instruction::FMul, "mulf"},
      {Instruction::FDiv, "divf"},      {Instruction::FRem, "remf"},
      {Instruction::FNeg, "negf"},      {Instruction::Trunc, "trunci"},
      {Instruction::ZExt, "extui"},     {Instruction::SExt, "extsi"},
      {Instruction::FPTrunc, "truncf"}, {Instruction::FPExt, "extf"},
      {Instruction::SIToFP, "sitofp"},  {Instruction::UIToFP, "uitofp"},
      {Instruction::BitCast, "bitcast"}};
  return names.lookup(opcode);
}

static Value createNamed(ImplicitLocOpBuilder &b, const Twine &name, ValueRange operands,
                         Type type) {
  return b.OpBuilder::create(b.getLoc(), b.getStringAttr(name), operands, type)->getResult(0);
}

Value Translator::translateCast(llvm::Operator &cast) {
  llvm::Value *source = cast.getOperand(0);
  Type type = typeOf(&cast);
  if (isHandle(source->getType()) || isHandle(cast.getType()))
    return refuse("a tensor or queue cannot be copied as bytes; assign it instead", type);
  if (cast.getOpcode() == Instruction::PtrToInt)
    return resize(addressOf(source), type, false);
  if (cast.getOpcode() == Instruction::IntToPtr)
    return pointerFrom(resize(valueOf(source), type, false), &cast);
  StringRef name = arithmeticOpOf(cast.getOpcode());
  return name.empty() ? refuse("this cast is missing from Piton", type)
                      : createNamed(b, "arith." + name, valueOf(source), type);
}

static Predicate predicateOf(llvm::ICmpInst &test) {
  return *arith::symbolizeCmpIPredicate(llvm::CmpInst::getPredicateName(test.getPredicate()));
}

Value Translator::translateInstruction(Instruction &instruction) {
  if (isRecorded(&instruction))
    return translateRecorded(cast<llvm::CallInst>(instruction));
  if (auto *call = dyn_cast<llvm::CallInst>(&instruction))
    return translateLibraryCall(*call);
  if (isa<llvm::AllocaInst>(instruction))
    return integer(0);
  if (auto *step = dyn_cast<llvm::GEPOperator>(&instruction))
    return translateStep(*step);
  if (auto *load = dyn_cast<llvm::LoadInst>(&instruction))
    return access(load->getPointerOperand(), integer(0), typeOf(load));
  auto operand = [&](unsigned position) { return instruction.getOperand(position); };
  if (isa<llvm::StoreInst>(instruction))
    return access(operand(1), integer(0), typeOf(operand(0)),
                  operand(0)->getType()->isPointerTy() ? addressOf(operand(0))
                                                       : valueOf(operand(0)));
  if (instruction.isCast())
    return translateCast(*cast<llvm::Operator>(&instruction));
  if (isa<llvm::FreezeInst>(instruction))
    return valueOf(operand(0));
  if (isa<llvm::SelectInst>(instruction))
    return b.createOrFold<arith::SelectOp>(valueOf(operand(0)), valueFor(operand(1), &instruction),
                                           valueFor(operand(2), &instruction));
  if (auto *test = dyn_cast<llvm::ICmpInst>(&instruction))
    return operand(0)->getType()->isPointerTy()
               ? comparePointers(predicateOf(*test), operand(0), operand(1))
               : compare(predicateOf(*test), valueOf(operand(0)), valueOf(operand(1)));
  if (auto *test = dyn_cast<llvm::FCmpInst>(&instruction))
    return arith::CmpFOp::create(
        b, *arith::symbolizeCmpFPredicate(llvm::CmpInst::getPredicateName(test->getPredicate())),
        valueOf(operand(0)), valueOf(operand(1)));
  StringRef name = arithmeticOpOf(instruction.getOpcode());
  if (name.empty())
    return refuse(Twine("this code needs LLVM's '") + instruction.getOpcodeName() +
                  "', which is missing from Piton");
  return createNamed(b, "arith." + name,
                     llvm::map_to_vector(instruction.operands(),
                                         [&](llvm::Value *value) { return valueOf(value); }),
                     typeOf(&instruction));
}

/// The op for one of LLVM's intrinsics, or for a function of C's.
static StringRef opForFunction(StringRef name) {
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  return llvm::StringSwitch<StringRef>(name)
      .Cases({"rint", "nearbyint", "roundeven"}, "math.roundeven")
      .Cases({"tanh", "tanhf"}, "math.tanh")
      .Case("abs", "math.absi")
      .Case("acos", "math.acos")
      .Case("asin", "math.asin")
      .Case("atan", "math.atan")
      .Case("atan2", "math.atan2")
      .Case("ceil", "math.ceil")
      .Case("copysign", "math.copysign")
      .Case("cos", "math.cos")
      .Case("ctlz", "math.ctlz")
      .Case("ctpop", "math.ctpop")
      .Case("cttz", "math.cttz")
      .Case("erff", "math.erf")
      .Case("exp", "math.exp")
      .Case("exp2", "math.exp2")
      .Case("fabs", "math.absf")
      .Case("floor", "math.floor")
      .Case("fma", "math.fma")
      .Case("log", "math.log")
      .Case("log10", "math.log10")
      .Case("log2", "math.log2")
      .Case("maxnum", "arith.maxnumf")
      .Case("minnum", "arith.minnumf")
      .Case("pow", "math.powf")
      .Case("round", "math.round")
      .Case("sin", "math.sin")
      .Case("smax", "arith.maxsi")
      .Case("smin", "arith.minsi")
      .Case("sqrt", "math.sqrt")
      .Case("tan", "math.tan")
      .Case("trunc", "math.trunc")
      .Case("umax", "arith.maxui")
      .Case("umin", "arith.minui")
      .Default("");
}

Value Translator::translateLibraryCall(llvm::CallInst &call) {
  if (auto *block = dyn_cast<llvm::MemIntrinsic>(&call)) {
    translateBlockAccess(*block);
    return {};
  }
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::fptosi_sat:
  case llvm::Intrinsic::fptoui_sat:
    return convertSaturating(valueOf(call.getArgOperand(0)), typeOf(&call),
                             call.getIntrinsicID() == llvm::Intrinsic::fptosi_sat);
  case llvm::Intrinsic::is_fpclass:
    return classify(valueOf(call.getArgOperand(0)),
                    cast<llvm::ConstantInt>(call.getArgOperand(1))->getZExtValue());
  case llvm::Intrinsic::assume:
  case llvm::Intrinsic::experimental_noalias_scope_decl:
    return {};
  case llvm::Intrinsic::stacksave:
    return refuse("an array's length must be a constant on the device");
  default:
    break;
  }
  if (call.isInlineAsm())
    return refuse("inline assembly is missing from Piton");
  StringRef name = call.getCalledOperand()->getName(), op = opForFunction(name);
  if (op.empty() || call.getType()->isVoidTy()) {
    if (name.consume_front("llvm."))
      name = name.split('.').first;
    return refuse("'" + llvm::demangle(name) + "' has no definition in this file, and is missing " +
                  "from Piton; a kernel can call no library");
  }
  SmallVector<Value> operands;
  // What has another type is a flag for LLVM's passes.
  for (llvm::Value *argument : call.args())
    if (argument->getType() == call.getType())
      operands.push_back(valueOf(argument));
  return createNamed(b, op, operands, typeOf(&call));
}

/// As `lt.cast` does: NaN gives 0, and what is out of range the nearest limit.
Value Translator::convertSaturating(Value real, Type type, bool isSigned) {
  if (real.getType().getIntOrFloatBitWidth() < 32)
    real = arith::ExtFOp::create(b, b.getF32Type(), real);
  auto number = [&](double value) -> Value {
    return arith::ConstantOp::create(b, b.getFloatAttr(real.getType(), value));
  };
  auto pick = [&](FloatPredicate predicate, double limit, Value chosen, Value otherwise) -> Value {
    return arith::SelectOp::create(b, arith::CmpFOp::create(b, predicate, real, number(limit)),
                                   chosen, otherwise);
  };
  unsigned width = type.getIntOrFloatBitWidth();
  double end = std::ldexp(1, static_cast<int>(width) - (isSigned ? 1 : 0));
  double least = isSigned ? -end : 0;
  Value safe = pick(FloatPredicate::UGE, end, number(0),
                    pick(FloatPredicate::OLT, least, number(least), real));
  Value whole = createNamed(b, isSigned ? "arith.fptosi" : "arith.fptoui", safe, type);
  return pick(FloatPredicate::OGE, end, integer(isSigned ? llvm::maxIntN(width) : -1, type), whole);
}

/// For `isnan`, `isinf`, `isfinite` and their kin, none of which minds the sign.
Value Translator::classify(Value real, unsigned classes) {
  const llvm::fltSemantics &format = cast<FloatType>(real.getType()).getFloatSemantics();
  Value size = math::AbsFOp::create(b, real);
  auto test = [&](FloatPredicate predicate, const APFloat &limit) -> Value {
    return arith::CmpFOp::create(
        b, predicate, size, arith::ConstantOp::create(b, b.getFloatAttr(real.getType(), limit)));
  };
  Value result = integer((classes & llvm::fcPosInf) != 0 ? 1 : 0, b.getI1Type());
  for (auto [kind, isIn] :
       {std::pair(llvm::fcPosNormal, test(FloatPredicate::OLT, APFloat::getInf(format))),
        {llvm::fcPosSubnormal, test(FloatPredicate::OLT, APFloat::getSmallestNormalized(format))},
        {llvm::fcPosZero, test(FloatPredicate::OEQ, APFloat::getZero(format))},
        {llvm::fcQNan, test(FloatPredicate::UNO, APFloat::getZero(format))}})
    result = b.createOrFold<arith::SelectOp>(
        isIn, integer((classes & kind) != 0 ? 1 : 0, b.getI1Type()), result);
  return result;
}

/// Ops fuse only if their counts are seen to be equal, as `n` and `n * sizeof(T)` bytes must be. So
/// 32-bit sums and multiples are worked out in 64 bits. That changes only a result that overflows,
/// and makes it one that no op accepts.
Value Translator::widen(llvm::Value *number, bool isLowHalf, int depth) {
  constexpr int kMaxDepth = 6;
  unsigned width = number->getType()->getIntegerBitWidth();
  bool isNarrow = width == 32 || isLowHalf;
  if (auto *op = dyn_cast<Instruction>(number); op && width >= 32 && depth < kMaxDepth) {
    auto operand = [&](unsigned at) { return widen(op->getOperand(at), isNarrow, depth + 1); };
    auto isFactor = [](llvm::Value *value) {
      auto *factor = dyn_cast<llvm::ConstantInt>(value);
      return factor && factor->getValue().ult(1 << 20);
    };
    unsigned opcode = op->getOpcode();
    bool isSum = opcode == Instruction::Add || opcode == Instruction::Sub;
    if (opcode == Instruction::Mul && llvm::any_of(op->operands(), isFactor))
      return b.createOrFold<arith::MulIOp>(operand(0), operand(1));
    if (isSum && (!isNarrow || (width == 32 && op->hasNoSignedWrap())))
      return opcode == Instruction::Add ? b.createOrFold<arith::AddIOp>(operand(0), operand(1))
                                        : b.createOrFold<arith::SubIOp>(operand(0), operand(1));
    if (isa<llvm::SExtInst, llvm::ZExtInst>(op) &&
        op->getOperand(0)->getType()->getIntegerBitWidth() < 32)
      return resize(valueOf(op->getOperand(0)), b.getI64Type(), opcode == Instruction::SExt);
    if (isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(op) &&
        op->getOperand(0)->getType()->getIntegerBitWidth() >= 32 &&
        (isNarrow || opcode == Instruction::SExt))
      return operand(0);
  }
  Value value = isLowHalf ? resize(valueOf(number), b.getI32Type(), true) : valueOf(number);
  return resize(value, b.getI64Type(), /*isSigned=*/width >= 32);
}
