// Builds, parses, prints and verifies clauses such as `mask(128) repeat(%n)`.

#include "piton/Dialect/LT/IR/LTDialect.h"

#include "llvm/ADT/StringExtras.h"

using namespace piton;
using namespace piton::lt;

/// Only these start a clause: an op with no colon may be followed by a bare `return` or `call`.
static constexpr std::array<StringRef, 30> kClauseNames = {
    "count",  "mask",  "mask_bits", "repeat", "strides", "size",    "offset", "at",
    "blocks", "pad",   "round",     "mode",   "base",    "pattern", "order",  "lengths",
    "shape",  "pitch", "buffers",   "pipes",  "pipe",    "id",      "depth",  "axis",
    "to",     "from",  "halves",    "block",  "address", "until"};

static bool holdsBits(StringRef clause) { return clause == "mask_bits"; }

static Type numberType(StringRef clause, MLIRContext *context) {
  return holdsBits(clause) ? Type(IntegerType::get(context, 64)) : IndexType::get(context);
}

Operation *lt::createWithClauses(OpBuilder &builder, const OperationState &state,
                                 ArrayRef<WrittenClause> clauses) {
  SmallVector<Value, 4> operands = state.operands;
  SmallVector<Attribute> written;
  for (const WrittenClause &clause : clauses) {
    SmallVector<Attribute> arguments;
    for (OpFoldResult argument : clause.arguments) {
      if (auto number = dyn_cast<Value>(argument))
        operands.push_back(number);
      arguments.push_back(isa<Value>(argument) ? builder.getUnitAttr() : cast<Attribute>(argument));
    }
    written.push_back(
        ClauseAttr::get(builder.getContext(), clause.name, builder.getArrayAttr(arguments)));
  }
  Operation *op = builder.create(state.location, state.name.getIdentifier(), operands, state.types,
                                 state.attributes.getAttrs());
  if (!cast<KernelOp>(op).getForms().empty())
    op->setAttr("clauses", builder.getArrayAttr(written));
  // Such an op has single operands, then one group of any length, and then its numbers.
  if (auto groups = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")) {
    SmallVector<int32_t> sizes(groups.size() - 2, 1);
    sizes.push_back(static_cast<int32_t>(state.operands.size() - sizes.size()));
    sizes.push_back(static_cast<int32_t>(operands.size() - state.operands.size()));
    op->setAttr("operandSegmentSizes", builder.getDenseI32ArrayAttr(sizes));
  }
  return op;
}

static FailureOr<Attribute>
parseArgument(OpAsmParser &parser, StringRef clause,
              SmallVectorImpl<OpAsmParser::UnresolvedOperand> &numbers) {
  Builder &builder = parser.getBuilder();
  SMLoc start = parser.getCurrentLocation();
  OpAsmParser::UnresolvedOperand operand;
  if (OptionalParseResult parsed = parser.parseOptionalOperand(operand); parsed.has_value()) {
    numbers.push_back(operand);
    return failed(*parsed) ? FailureOr<Attribute>() : builder.getUnitAttr();
  }
  StringRef keyword;
  if (succeeded(parser.parseOptionalKeyword(&keyword)))
    return builder.getStringAttr(keyword);
  APInt literal;
  OptionalParseResult parsed = parser.parseOptionalInteger(literal);
  if (!parsed.has_value())
    return parser.emitError(start) << "expected an integer or a %value in " << clause << "(...)";
  if (failed(*parsed))
    return failure();
  if (!literal.isSignedIntN(64) &&
      !(holdsBits(clause) && !literal.isNegative() && literal.isIntN(64)))
    return parser.emitError(start) << "this number in " << clause << "(...) does not fit 64 bits";
  return builder.getIntegerAttr(builder.getI64Type(), literal.sextOrTrunc(64));
}

ParseResult lt::parseClauses(OpAsmParser &parser, ArrayAttr &clauses,
                             SmallVectorImpl<OpAsmParser::UnresolvedOperand> &numbers,
                             SmallVectorImpl<Type> &types) {
  MLIRContext *context = parser.getContext();
  SmallVector<Attribute> parsed;
  for (StringRef name; succeeded(parser.parseOptionalKeyword(&name, kClauseNames));) {
    SmallVector<Attribute> arguments;
    auto parseOne = [&]() -> ParseResult {
      FailureOr<Attribute> argument = parseArgument(parser, name, numbers);
      arguments.push_back(argument.value_or(Attribute()));
      return failure(failed(argument));
    };
    if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseOne))
      return failure();
    types.resize(numbers.size(), numberType(name, context));
    parsed.push_back(ClauseAttr::get(context, name, ArrayAttr::get(context, arguments)));
  }
  clauses = ArrayAttr::get(context, parsed);
  return success();
}

static void printClause(raw_ostream &out, ClauseAttr clause, function_ref<void()> printNumber) {
  out << clause.getKeyword() << '(';
  llvm::interleaveComma(clause.getArguments(), out, [&](Attribute argument) {
    auto literal = dyn_cast<IntegerAttr>(argument);
    if (auto keyword = dyn_cast<StringAttr>(argument))
      out << keyword.getValue();
    else if (!literal)
      printNumber();
    else if (holdsBits(clause.getKeyword()))
      out << "0x" << llvm::toString(literal.getValue(), 16, false);
    else
      out << literal.getValue();
  });
  out << ')';
}

void lt::printClauses(OpAsmPrinter &printer, Operation *op, ArrayAttr clauses, ValueRange numbers,
                      TypeRange types) {
  auto next = numbers.begin();
  for (auto clause : clauses.getAsRange<ClauseAttr>()) {
    printer << ' ';
    printClause(printer.getStream(), clause, [&] { printer << *next++; });
  }
}

static SmallVector<ClauseAttr> clausesOf(KernelOp op) {
  ArrayAttr clauses = op.getClauses();
  return clauses ? llvm::to_vector(clauses.getAsRange<ClauseAttr>()) : SmallVector<ClauseAttr>();
}

SmallVector<OpFoldResult> lt::clauseArguments(KernelOp op, StringRef name) {
  auto next = op.getNumbers().begin();
  for (ClauseAttr clause : clausesOf(op)) {
    SmallVector<OpFoldResult> arguments;
    for (Attribute argument : clause.getArguments())
      arguments.push_back(isa<UnitAttr>(argument) ? OpFoldResult(*next++) : argument);
    if (clause.getKeyword() == name)
      return arguments;
  }
  return {};
}

StringRef lt::clauseKeyword(KernelOp op, StringRef clause, unsigned position) {
  SmallVector<OpFoldResult> arguments = clauseArguments(op, clause);
  if (position >= arguments.size())
    return {};
  auto keyword = dyn_cast_if_present<StringAttr>(dyn_cast<Attribute>(arguments[position]));
  return keyword ? keyword.getValue() : StringRef();
}

/// Matches an argument against choices such as `N|current`.
static bool matchesChoices(Attribute argument, StringRef choices) {
  if (auto keyword = dyn_cast<StringAttr>(argument))
    return keyword != "N" && llvm::is_contained(llvm::split(choices, '|'), keyword.getValue());
  auto literal = dyn_cast<IntegerAttr>(argument);
  return choices.starts_with("N") &&
         (isa<UnitAttr>(argument) || (literal && literal.getType().isSignlessInteger(64)));
}

static bool matchesParameters(ArrayAttr arguments, StringRef parameters) {
  SmallVector<StringRef> choices(llvm::split(parameters, ", "));
  if (parameters == "N..." && !arguments.empty())
    choices.assign(arguments.size(), "N");
  return choices.size() == arguments.size() && llvm::all_of_zip(arguments, choices, matchesChoices);
}

/// Matches clauses against a form such as `mask(N) [strides(N...)]`.
static bool matchesForm(ArrayRef<ClauseAttr> clauses, StringRef form) {
  while (!form.empty()) {
    bool isOptional = form.consume_front("[");
    auto [name, afterName] = form.split('(');
    auto [parameters, rest] = afterName.split(')');
    form = rest.ltrim("] ");
    if (!clauses.empty() && clauses.front().getKeyword() == name &&
        matchesParameters(clauses.front().getArguments(), parameters))
      clauses = clauses.drop_front();
    else if (!isOptional)
      return false;
  }
  return clauses.empty();
}

LogicalResult lt::verifyClauses(KernelOp op) {
  SmallVector<ClauseAttr> clauses = clausesOf(op);
  auto forms = llvm::split(op.getForms(), ';');
  if (llvm::none_of(forms, [&](StringRef form) { return matchesForm(clauses, form); })) {
    std::string written;
    llvm::raw_string_ostream out(written);
    llvm::interleave(
        clauses, out, [&](ClauseAttr clause) { printClause(out, clause, [&] { out << 'N'; }); },
        " ");
    InFlightDiagnostic error =
        op->emitOpError(clauses.empty() ? "lacks its clauses" : "does not take '" + written + "'");
    error << " [type fault]";
    error.attachNote() << "write " << llvm::join(forms, ", or ");
    return error;
  }
  SmallVector<Type> expected;
  for (ClauseAttr clause : clauses)
    expected.append(llvm::count_if(clause.getArguments(), llvm::IsaPred<UnitAttr>),
                    numberType(clause.getKeyword(), op.getContext()));
  if (!llvm::equal(expected, op.getNumbers().getTypes()))
    return op->emitOpError("needs an index for each 'unit' in its clauses, but i64 in mask_bits");
  return success();
}
