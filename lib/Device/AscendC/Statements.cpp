// A kernel's signature, its variables and its control flow.

#include "Printer.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/Support/FormatVariadic.h"

namespace piton::device {

void Printer::refuse(Operation *op, const Twine &message, const Twine &hint) {
  if (std::exchange(hasFailed, true))
    return;
  InFlightDiagnostic error = op->emitOpError(message);
  if (!hint.isTriviallyEmpty())
    error.attachNote() << hint.str();
}

std::string Printer::typeOf(Type type) {
  if (auto local = dyn_cast<lt::LocalTensorType>(type))
    return "LocalTensor<" + typeOf(local.getElementType()) + ">";
  if (auto memref = dyn_cast<MemRefType>(type); memref && memref.getLayout().isIdentity())
    return "GlobalTensor<" + typeOf(memref.getElementType()) + ">";
  if (type.isIndex() || type.isInteger(1))
    return type.isIndex() ? "int64_t" : "bool";
  if (type.isInteger() && llvm::is_contained({8U, 16U, 32U, 64U}, type.getIntOrFloatBitWidth()))
    return (type.isUnsignedInteger() ? "uint" : "int") +
           std::to_string(type.getIntOrFloatBitWidth()) + "_t";
  if (type.isF32() || type.isF16() || type.isBF16())
    return type.isF32() ? "float" : (type.isF16() ? "half" : "bfloat16_t");
  std::string name;
  llvm::raw_string_ostream(name) << type;
  refuse(current,
         isa<lt::QueueType>(type) ? "chooses a queue at run time, which Ascend C cannot do"
                                  : "uses the type '" + name + "', which no Ascend product has",
         isa<lt::QueueType>(type)
             ? "use each queue in a branch of its own"
             : "use f32, f16, bf16, integers, local tensors, and memrefs without a layout");
  return "";
}

//===--- Variables ---===//

std::string Printer::nameFor(Value value, StringRef otherwise) {
  return names.takeForVariable(sourceName(value.getLoc()), otherwise);
}

void Printer::define(Value value, const Code &code, StringRef otherwise) {
  std::string name = nameFor(value, otherwise);
  line((lt::isView(value.getType()) ? "" : "const ") + typeOf(value.getType()) + " " + name +
       " = " + code.text + ";");
  codes[value] = Code(name);
}

/// What is used once, or is short and has no name of its own, stands where it is used.
void Printer::defineOrInline(Value value, const Code &code) {
  constexpr size_t kShort = 28, kLong = 64;
  StringRef name = sourceName(value.getLoc()).ltrim('%');
  bool isNamed = !name.empty() && !llvm::isDigit(name[0]);
  bool isWord =
      llvm::all_of(code.text, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  if (typeOf(value.getType()).empty() || isWord || matchPattern(value, m_Constant()) ||
      value.use_empty() ||
      (value.hasOneUse() ? code.text.size() <= kLong : !isNamed && code.text.size() <= kShort))
    codes[value] = code;
  else
    define(value, code,
           lt::isView(value.getType()) ? "part"
                                       : (value.getType().isInteger(1) ? "holds" : "value"));
}

void Printer::declare(Value variable, Value initial) {
  std::string name = nameFor(variable, lt::isView(variable.getType()) ? "tensor" : "value");
  line(typeOf(variable.getType()) + " " + name + (initial ? " = " + passed(initial).text : "") +
       ";");
  codes[variable] = Code(name);
}

/// All at once: a value that needs an earlier variable's old contents is computed first.
void Printer::assign(ValueRange variables, ValueRange values) {
  Texts texts;
  for (auto [position, value] : llvm::enumerate(values)) {
    std::string &text = texts.emplace_back(passed(value).text);
    if (llvm::any_of(variables.take_front(position),
                     [&](Value earlier) { return mentions(text, textOf(earlier)); })) {
      std::string next = names.takeForVariable("next_" + textOf(variables[position]), "next");
      line(typeOf(value.getType()) + " " + next + " = " + std::exchange(text, next) + ";");
    }
  }
  for (auto [variable, text] : llvm::zip_equal(variables, texts))
    if (textOf(variable) != text)
      line(textOf(variable) + " = " + text + ";");
}

//===--- Control flow ---===//

void Printer::printBlock(Block &block) {
  for (Operation &op : block.without_terminator())
    print(&op);
}

void Printer::print(scf::ForOp loop) {
  for (auto [variable, initial, result] :
       llvm::zip_equal(loop.getRegionIterArgs(), loop.getInitArgs(), loop.getResults())) {
    declare(variable, initial);
    codes[result] = Code(codeOf(variable));
  }
  names.enterScope();
  Value counter = loop.getInductionVar();
  std::string name = nameFor(counter, "i"), step = textOf(loop.getStep());
  codes[counter] = Code(name);
  Code test = loop.getUnsignedCmp()
                  ? infix(asUnsigned(counter), "<", asUnsigned(loop.getUpperBound()))
                  : infix(Code(name), "<", codeOf(loop.getUpperBound()));
  line("for (" + typeOf(counter.getType()) + " " + name + " = " + textOf(loop.getLowerBound()) +
       "; " + test.text + "; " + (step == "1" ? "++" + name : name + " += " + step) + ") {");
  printBlock(*loop.getBody());
  assign(loop.getRegionIterArgs(), loop.getYieldedValues());
  line("}");
  names.leaveScope();
}

void Printer::print(scf::IfOp choice) {
  for (Value result : choice.getResults())
    declare(result, {});
  SmallVector<Block *> blocks = {choice.thenBlock()};
  if (choice.elseBlock())
    blocks.push_back(choice.elseBlock());
  const Code &condition = codeOf(choice.getCondition());
  bool hasOnlyElse =
      blocks.size() == 2 && choice.getNumResults() == 0 && llvm::hasSingleElement(*blocks[0]);
  line("if (" + (hasOnlyElse ? "!" + condition.within(Code::Unary) : condition.text) + ") {");
  blocks.erase(blocks.begin(), blocks.begin() + (hasOnlyElse ? 1 : 0));
  for (Block *block : blocks) {
    if (block != blocks.front())
      line("} else {");
    names.enterScope();
    printBlock(*block);
    assign(choice.getResults(), block->back().getOperands());
    names.leaveScope();
  }
  line("}");
}

void Printer::print(scf::IndexSwitchOp choice) {
  for (Value result : choice.getResults())
    declare(result, {});
  line("switch (" + textOf(choice.getArg()) + ") {");
  for (size_t position : llvm::seq(choice.getCases().size() + 1)) {
    bool isDefault = position == choice.getCases().size();
    Block &block = isDefault ? choice.getDefaultBlock() : choice.getCaseBlock(position);
    line(isDefault ? "default: {"
                   : "case " + integerLiteral(choice.getCases()[position]).text + ": {");
    names.enterScope();
    printBlock(block);
    assign(choice.getResults(), block.back().getOperands());
    names.leaveScope();
    line("break;\n}");
  }
  line("}");
}

void Printer::print(scf::WhileOp loop) {
  scf::ConditionOp condition = loop.getConditionOp();
  for (auto [variable, initial] : llvm::zip_equal(loop.getBeforeArguments(), loop.getInits()))
    declare(variable, initial);
  // What the condition passes on unchanged needs no variable of its own.
  for (auto [result, given, argument] :
       llvm::zip_equal(loop.getResults(), condition.getArgs(), loop.getAfterArguments())) {
    if (llvm::is_contained(loop.getBeforeArguments(), given))
      codes[result] = Code(codeOf(given));
    else
      declare(result, {});
    codes[argument] = Code(codeOf(result));
  }
  names.enterScope();
  std::string ahead = std::exchange(body, "");
  printBlock(*loop.getBeforeBody());
  assign(loop.getResults(), condition.getArgs());
  const Code &goesOn = codeOf(condition.getCondition());
  body = ahead + (body.empty() ? "while (" + goesOn.text + ") {\n"
                               : "while (true) {\n" + body + "if (!" + goesOn.within(Code::Unary) +
                                     ") {\nbreak;\n}\n");
  printBlock(*loop.getAfterBody());
  assign(loop.getBeforeArguments(), loop.getYieldedValues());
  line("}");
  names.leaveScope();
}

void Printer::printTrap(Value holds, StringRef message) {
  line("if (!" + codeOf(holds).within(Code::Unary) + ") {\n// " + stringLiteral(message) +
       "\nTrap();\n}");
}

void Printer::print(Operation *op) {
  current = op;
  TypeSwitch<Operation *>(op)
      .Case<scf::ForOp, scf::IfOp, scf::WhileOp, scf::IndexSwitchOp>(
          [&](auto flow) { print(flow); })
      .Case([&](lt::RequireOp rule) {
        Message message{rule.getMessage(), ""};
        Texts values = llvm::map_to_vector<8>(
            rule.getValues(), [&](Value value) { return "<" + textOf(value) + ">"; });
        for (StringRef value : values)
          message.arguments.push_back(value);
        Exprs none;
        printTrap(rule.getHolds(), message.render(StringRef(message.text).split(';').first, none));
      })
      .Case([&](cf::AssertOp rule) { printTrap(rule.getArg(), rule.getMsg()); })
      .Default([&](Operation *) {
        if (std::optional<Code> code = scalarCode(op))
          return defineOrInline(op->getResult(0), *code);
        bool isKnown = printTensorOp(op) || (isa<lt::KernelOp>(op) &&
                                             (printLanewise(op) || printReduction(op) ||
                                              printMove(op) || printSort(op) || printControl(op)));
        if (!isKnown)
          refuse(op, "has no form in Ascend C",
                 isa<math::MathDialect>(op->getDialect())
                     ? "the scalar unit has only abs and sqrt; put the value in a tensor, and use "
                       "the lt op"
                     : "docs/generating.md lists what can be written out");
      });
}

//===--- The function ---===//

static bool isLengthOpen(Value view) {
  while (isa_and_present<lt::SliceOp, lt::ReinterpretCastOp, memref::CastOp>(view.getDefiningOp()))
    view = view.getDefiningOp()->getOperand(0);
  Operation *maker =
      isa<BlockArgument>(view) ? view.getParentBlock()->getParentOp() : view.getDefiningOp();
  return isa<RegionBranchOpInterface, arith::SelectOp>(maker);
}

FailureOr<std::string> Printer::print(StringRef name) {
  current = kernel;
  if (kernel.getNumResults() != 0)
    refuse(kernel, "has results, which no kernel on a device can have", "write them into a memref");
  kernel.walk([&](Operation *op) {
    tracksLengths |=
        isa<lt::GetSizeOp, lt::DumpTensorOp, memref::DimOp>(op) && isLengthOpen(op->getOperand(0));
  });
  names.enterScope();
  Texts own = llvm::map_to_vector<8>(kernel.getArguments(), [&](BlockArgument argument) {
    return names.take(sourceName(argument.getLoc()),
                      "arg" + std::to_string(argument.getArgNumber()));
  });
  Texts parameters;
  for (auto [argument, parameter] : llvm::zip_equal(kernel.getArguments(), own)) {
    bool isMemory = isa<MemRefType>(argument.getType());
    if (isa<lt::LocalTensorType, lt::QueueType>(argument.getType()))
      refuse(kernel, "takes a local tensor or a queue, which no host can pass",
             "make it private, and call it from a kernel");
    parameters.push_back((isMemory ? "GM_ADDR" : typeOf(argument.getType())) + " " + parameter);
    codes[argument] = Code(parameter);
    if (!isMemory || argument.use_empty())
      continue;
    std::string tensor = names.takeForVariable(parameter + "_gm", "gm");
    lengthNames[argument] = names.takeForVariable(parameter + "_length", "length");
    line(typeOf(argument.getType()) + " " + tensor + ";");
    line(llvm::formatv("{0}.SetGlobalBuffer(reinterpret_cast<__gm__ {1} *>({2}));", tensor,
                       typeOf(getElementTypeOrSelf(argument)), parameter)
             .str());
    codes[argument] = Code(tensor);
  }
  pipe = names.take("pipe", "");
  std::string prologue = std::exchange(body, "");
  if (!kernel.getBody().hasOneBlock())
    refuse(kernel, "has several blocks", "use scf ops");
  else
    printBlock(kernel.front());
  names.leaveScope();
  for (Value argument : kernel.getArguments())
    if (measured.contains(argument))
      parameters.push_back("uint64_t " + lengthNames.at(argument));
  if (hasFailed)
    return failure();
  bool hasPipe = mentions(body, pipe) || mentions(body, "Handover");
  return "extern \"C\" __global__ __aicore__ void " + callOf(name, parameters) + " {\n" + prologue +
         (hasPipe ? "\nTPipe " + pipe + ";\n" : "") + body + "}\n";
}

} // namespace piton::device
