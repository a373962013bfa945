// `lt` ops as calls of Ascend C's functions.

#include "Printer.h"
#include "piton/Dialect/LT/IR/ElementwiseOps.h"
#include "piton/Dialect/LT/IR/RearrangeOps.h"
#include "piton/Dialect/LT/IR/ReduceOps.h"
#include "piton/Dialect/LT/IR/SortOps.h"
#include "piton/Dialect/LT/IR/SyncOps.h"
#include "piton/Frontend/AscendC/Frontend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace piton::device {

//===--- Clauses ---===//

static SmallVector<OpFoldResult> argumentsOf(Operation *op, StringRef clause) {
  return lt::clauseArguments(cast<lt::KernelOp>(op), clause);
}
static bool has(Operation *op, StringRef clause) { return !argumentsOf(op, clause).empty(); }
static StringRef keywordOf(Operation *op, StringRef clause, unsigned position = 0) {
  return lt::clauseKeyword(cast<lt::KernelOp>(op), clause, position);
}
static bool isLiteral(StringRef text) { return llvm::all_of(text, llvm::isDigit); }
static Texts joined(Texts first, ArrayRef<std::string> second) {
  llvm::append_range(first, second);
  return first;
}

/// Braces would refuse to narrow a number that is no literal.
static std::string structOf(StringRef type, ArrayRef<std::string> fields) {
  return llvm::all_of(fields, isLiteral) ? "{" + llvm::join(fields, ", ") + "}"
                                         : callOf(type, fields);
}

Code Printer::number(Operation *op, StringRef clause, unsigned position, int64_t otherwise) {
  SmallVector<OpFoldResult> arguments = argumentsOf(op, clause);
  if (arguments.empty())
    return integerLiteral(otherwise);
  std::optional<int64_t> literal = getConstantIntValue(arguments[position]);
  return literal ? integerLiteral(*literal) : codeOf(cast<Value>(arguments[position]));
}

Texts Printer::numbers(Operation *op, StringRef clause, ArrayRef<int64_t> otherwise) {
  size_t count = has(op, clause) ? argumentsOf(op, clause).size() : otherwise.size();
  return llvm::map_to_vector<8>(llvm::seq(count), [&](size_t position) {
    return number(op, clause, position, position < otherwise.size() ? otherwise[position] : 0).text;
  });
}

/// The API deduces an op's type from its scalar too, so that has exactly the tensor's.
std::string Printer::operand(Value value, Value tensor) {
  Type element = lt::elementOf(tensor);
  bool isExact = !value.getType().isInteger() || element.isInteger(1) ||
                 element.isSignlessInteger(32) ||
                 (element == value.getType() && !codeOf(value).isNarrow);
  return isExact ? textOf(value) : castTo(typeOf(element), codeOf(value)).text;
}

/// For between braces, where nothing but a literal is converted.
static Texts exactly(StringRef type, ArrayRef<std::string> elements) {
  return llvm::map_to_vector<8>(elements, [&](const std::string &text) {
    bool needsCast = type.ends_with("_t") && !isLiteral(text) && !StringRef(text).starts_with("0x");
    return needsCast ? castTo(type, Code(text)).text : text;
  });
}

std::string Printer::arrayOf(StringRef type, StringRef name, ArrayRef<std::string> elements) {
  std::string variable = names.take(name, "");
  line(type + " " + variable + "[] = {" + llvm::join(exactly(type, elements), ", ") + "};");
  return variable;
}

static Texts inHexadecimal(Operation *op, Texts words) {
  for (auto [word, argument] : llvm::zip_equal(words, argumentsOf(op, "mask_bits")))
    if (std::optional<int64_t> bits = getConstantIntValue(argument); bits && *bits != 0)
      word = "0x" + llvm::utohexstr(*bits);
  return words;
}

std::string Printer::maskOf(Operation *op) {
  if (usesCurrentMask(op))
    return "MASK_PLACEHOLDER";
  if (has(op, "mask_bits"))
    return arrayOf("uint64_t", "mask", inHexadecimal(op, numbers(op, "mask_bits")));
  return number(op, "mask").text;
}

void Printer::call(Operation *op, ArrayRef<std::string> arguments, StringRef templateArguments) {
  if (usesCurrentMask(op) && templateArguments.empty())
    refuse(op, "cannot take the current mask on the device",
           "give it a mask or a count of its own");
  std::string name = ascendc::apiNameOf(op->getName().stripDialect());
  line(callOf(templateArguments.empty() ? name : name + "<" + templateArguments.str() + ">",
              arguments) +
       ";");
}

//===--- Vector ops ---===//

bool Printer::printLanewise(Operation *op) {
  if (!isa<lt::LanewiseOp>(op))
    return false;
  auto operands = op->getOperands().drop_back(cast<lt::KernelOp>(op).getNumbers().size());
  bool compares = isa<lt::CompareOp, lt::CompareScalarOp>(op), selects = isa<lt::SelectOp>(op);
  int packed = isa<lt::CastToInt4Op>(op) ? 0 : (isa<lt::CastFromInt4Op>(op) ? 1 : -1);
  Value data =
      operands[selects ? 2 : (operands.size() > 1 && lt::isView(operands[1].getType()) ? 1 : 0)];
  Texts arguments, types;
  SmallVector<int64_t> laneBits;
  for (auto [position, value] : llvm::enumerate(operands)) {
    bool isView = lt::isView(value.getType()), isPacked = packed == static_cast<int>(position);
    bool isBits = (compares && position == 0) || (selects && position == 1);
    if (isView)
      types.push_back(isPacked ? "int4b_t" : (isBits && compares ? "uint8_t" : elementOf(value)));
    arguments.push_back(isView ? viewAs(value, types.back()) : operand(value, data));
    if ((isView || selects) && !(selects && isBits))
      laneBits.push_back(isPacked ? 4 : 8 * lt::elementBytesOf(isView && !isBits ? value : data));
  }
  if (has(op, "round") || packed == 1)
    arguments.push_back("RoundMode::CAST_" +
                        (packed == 1 ? "NONE" : keywordOf(op, "round").upper()));
  if (StringRef mode = keywordOf(op, "mode"); !mode.empty())
    arguments.push_back(compares ? "CMPMODE::" + mode.upper()
                                 : "SELMODE::VSEL_" + mode.upper() +
                                       (mode.starts_with("tensor") ? "_MODE" : ""));

  // Only the forms with a mask can leave the register alone, and those have no 8-bit elements.
  if (has(op, "count") &&
      (!usesCurrentMask(op) || laneBits == SmallVector<int64_t>(laneBits.size(), 8))) {
    arguments.push_back(usesCurrentMask(op) ? "MASK_PLACEHOLDER" : number(op, "count").text);
  } else {
    SmallVector<int64_t> dense(laneBits.size(), 1);
    for (int64_t bits : laneBits)
      dense.push_back(8 * bits / *llvm::max_element(laneBits));
    Texts strides = numbers(op, "strides", dense);
    arguments.append({maskOf(op), number(op, "repeat", 0, 1).text});
    StringRef type = isa<lt::CopyOp>(op)
                         ? "CopyRepeatParams"
                         : (strides.size() == 4 ? "UnaryRepeatParams" : "BinaryRepeatParams");
    arguments = joined(arguments, strides.size() == 2 ? strides : Texts{structOf(type, strides)});
  }
  if (compares)
    std::swap(types[0], types[1]);
  bool hasTwoTypes =
      compares || selects || packed >= 0 || isa<lt::CastOp, lt::MulAddDstOp, lt::AxpyOp>(op);
  types.resize(hasTwoTypes ? 2 : 1);
  call(op, arguments, usesCurrentMask(op) ? llvm::join(types, ", ") + ", false" : "");
  return true;
}

bool Printer::printReduction(Operation *op) {
  auto known = dyn_cast<lt::ReductionOp>(op);
  if (!known)
    return false;
  lt::Reduction reduction = known.getReduction();
  Texts arguments = {textOf(op->getOperand(0)), textOf(op->getOperand(1))};
  std::string keepsMask = usesCurrentMask(op) ? elementOf(op->getOperand(0)) + ", false" : "";
  if (reduction.span == lt::Reduction::Row) {
    std::string columns = number(op, "shape", 1).text,
                pitch = has(op, "pitch") ? number(op, "pitch").text : columns;
    Texts shape = exactly("uint32_t", {number(op, "shape").text, pitch, columns});
    call(op, joined(arguments, "SumParams{" + llvm::join(shape, ", ") + "}"));
  } else if (reduction.span == lt::Reduction::All) {
    arguments.push_back(textOf(op->getOperand(2)));
    if (has(op, "count"))
      arguments.push_back(usesCurrentMask(op) ? "MASK_PLACEHOLDER" : number(op, "count").text);
    else
      arguments.append({maskOf(op), number(op, "repeat").text, number(op, "strides", 0, 8).text});
    if (keywordOf(op, "order") == "value_index")
      arguments.push_back("true");
    call(op, arguments,
         has(op, "count") && reduction.combiner == lt::Reduction::Sum ? keepsMask : "");
  } else {
    Texts lanes = {maskOf(op), number(op, "repeat").text},
          strides = numbers(op, "strides", {1, 1, 8});
    if (reduction.span != lt::Reduction::Repeat || isa<lt::RepeatReduceSumOp>(op))
      std::swap(lanes[0], lanes[1]);
    if (isa<lt::RepeatReduceSumOp>(op))
      strides = {"0", strides[1], strides[0], strides[2]};
    if (has(op, "order"))
      strides.push_back("ReduceOrder::ORDER_" + keywordOf(op, "order").upper());
    call(op, joined(joined(arguments, lanes), strides), keepsMask);
  }
  return true;
}

//===--- Moving elements ---===//

static bool isCopyOut(Operation *op) {
  return isa<lt::DataCopyOp, lt::DataCopyPadOp>(op) && isa<MemRefType>(op->getOperand(0).getType());
}

static bool hasAtomicsOfTwoTypes(func::FuncOp kernel) {
  bool hasAtomics = false;
  DenseSet<Type> types;
  kernel.walk([&](Operation *op) {
    hasAtomics |= isa<lt::SetAtomicAddOp, lt::SetAtomicMaxOp, lt::SetAtomicMinOp>(op);
    if (isCopyOut(op))
      types.insert(lt::elementOf(op->getOperand(0)));
  });
  return hasAtomics && types.size() > 1;
}

bool Printer::printMove(Operation *op) {
  if (op->getNumOperands() < 2 || !lt::isView(op->getOperand(0).getType()))
    return false;
  Value dst = op->getOperand(0), src = op->getOperand(1);
  Texts both = {textOf(dst), textOf(src)};
  if (isCopyOut(op) && lt::isOneOf(lt::elementOf(dst), "f16 bf16 f32 i8 i16 i32") &&
      hasAtomicsOfTwoTypes(kernel))
    line("SetAtomicType<" + elementOf(dst) + ">();");
  auto with = [&](ArrayRef<std::string> rest) { call(op, joined(both, rest)); };
  bool isKnown = true;
  TypeSwitch<Operation *>(op)
      .Case([&](lt::DataCopyOp) {
        with(has(op, "count") ? number(op, "count").text
                              : callOf("DataCopyParams", numbers(op, "blocks")));
      })
      .Case([&](lt::DataCopyPadOp copy) {
        Texts rest = {callOf("DataCopyExtParams", joined(numbers(op, "blocks"), {"0"}))}, padding;
        if (copy.getFill() || has(op, "pad"))
          padding = {copy.getFill() ? "true" : "false", number(op, "pad", 0).text,
                     number(op, "pad", 1).text,
                     copy.getFill() ? operand(copy.getFill(), dst) : "{}"};
        if (isa<MemRefType>(src.getType()))
          rest.push_back(callOf("DataCopyPadExtParams<" + elementOf(dst) + ">", padding));
        with(rest);
      })
      .Case([&](lt::InitGlobalMemoryOp) {
        std::string target = names.take("target", "");
        line(typeOf(dst.getType()) + " " + target + " = " + textOf(dst) + ";");
        call(op, {target, number(op, "count").text, operand(src, dst)});
      })
      .Case<lt::GatherOp, lt::ScatterOp>([&](auto indexed) {
        Texts rest = {viewAs(indexed.getOffsets(), "uint32_t"), number(op, "base").text};
        if (has(op, "count"))
          return with(joined(rest, usesCurrentMask(op) ? "" : number(op, "count").text));
        with(joined(rest,
                    {maskOf(op), number(op, "repeat").text, number(op, "strides", 0, 8).text}));
      })
      .Case([&](lt::GatherMaskOp gather) {
        std::string count = nameFor(gather, "kept");
        line("uint64_t " + count + " = 0;");
        Texts strides = numbers(op, "strides", {1, 8, 0});
        strides.insert(strides.begin() + 1, number(op, "repeat", 0, 1).text);
        with({gather.getBits()
                  ? viewAs(gather.getBits(), lt::elementBytesOf(dst) == 2 ? "uint16_t" : "uint32_t")
                  : castTo("uint8_t", number(op, "pattern")).text,
              has(op, "count") ? "true" : "false", number(op, "count").text,
              structOf("GatherMaskParams", strides), count});
        codes[gather] = castTo("int64_t", Code(count));
      })
      .Case([&](lt::BrcbOp) {
        with({number(op, "repeat").text,
              structOf("BrcbRepeatParams", numbers(op, "strides", {1, 8}))});
      })
      .Case([&](lt::TransposeOp) { with({}); })
      .Case([&](lt::BroadcastOp) {
        std::string axis = number(op, "axis").text;
        Texts shape = numbers(op, "shape"), given = shape;
        given[axis == "0" ? 0 : 1] = "1";
        call(op,
             joined(both, {arrayOf("uint32_t", "dstShape", shape),
                           arrayOf("uint32_t", "srcShape", given)}),
             elementOf(dst) + ", 2, " + axis);
      })
      .Case([&](lt::TransDataTo5HdOp) {
        auto list = [&](Value view, StringRef clause) {
          Texts starts = numbers(op, clause);
          for (std::string &start : starts)
            start = llvm::formatv("{0}[{1}]", codeOf(view).within(Code::Atom), start).str();
          return arrayOf(typeOf(view.getType()), (clause + "Blocks").str(), starts);
        };
        Texts fields = {keywordOf(op, "halves", 0) == "high" ? "true" : "false",
                        keywordOf(op, "halves", 1) == "high" ? "true" : "false",
                        number(op, "repeat").text};
        call(op,
             {list(dst, "to"), list(src, "from"),
              callOf("TransDataTo5HDParams", joined(fields, numbers(op, "strides", {0, 0})))},
             elementOf(dst));
      })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown;
}

bool Printer::printSort(Operation *op) {
  if (auto sort = dyn_cast<lt::Sort32Op>(op)) {
    call(op, {textOf(sort.getDst()), textOf(sort.getScores()),
              viewAs(sort.getIndices(), "uint32_t"), number(op, "repeat").text});
  } else if (auto split = dyn_cast<lt::ExtractOp>(op)) {
    call(op, {textOf(split.getScores()), viewAs(split.getIndices(), "uint32_t"),
              textOf(split.getSrc()), number(op, "repeat").text});
  } else if (auto merge = dyn_cast<lt::MrgSortOp>(op)) {
    Texts lists =
              llvm::map_to_vector<8>(merge.getLists(), [&](Value list) { return textOf(list); }),
          lengths = numbers(op, "lengths");
    std::string valid = std::to_string((1 << lists.size()) - 1);
    lists.resize(4, std::string(lists.back()));
    lengths.resize(4, "0");
    call(op, {textOf(merge.getDst()),
              callOf("MrgSortSrcList<" + elementOf(merge.getDst()) + ">", lists),
              callOf("MrgSort4Info",
                     {arrayOf("uint16_t", "lengths", lengths), has(op, "until") ? "true" : "false",
                      valid, number(op, "repeat", 0, 1).text})});
  } else if (isa<lt::GetMrgSortResultOp>(op)) {
    std::string taken = arrayOf("uint16_t", "taken", Texts(4, "0"));
    call(op, {taken + "[0]", taken + "[1]", taken + "[2]", taken + "[3]"});
    define(op->getResult(0), Code(taken + "[" + number(op, "at").text + "]"));
  } else {
    return false;
  }
  return true;
}

//===--- Modes, flags and printing ---===//

void Printer::printPrintf(lt::PrintfOp op) {
  std::string format;
  Texts arguments = {""};
  StringRef rest = op.getFormat();
  for (Value value : op.getValues()) {
    size_t start = rest.find('%');
    while (rest.substr(start).starts_with("%%"))
      start = rest.find('%', start + 2);
    size_t letter = rest.find_first_of("diuxfeg", start);
    bool isUnsigned = rest[letter] == 'u' || rest[letter] == 'x',
         isWide = value.getType().isIndex() || value.getType().isInteger(64);
    format += rest.take_front(letter).str() + (isWide ? "l" : "") + rest[letter];
    rest = rest.substr(letter + 1);
    if (value.getType().isFloat())
      arguments.push_back(asFloat(value).text);
    else
      arguments.push_back(isUnsigned ? asUnsigned(value).text
                                     : (isWide ? asSigned(value) : codeOf(value)).text);
  }
  arguments[0] = stringLiteral(format + rest.str());
  line(callOf("printf", arguments) + ";");
}

/// The device is told what type it will add, which the next copy out shows.
static Value nextCopiedOut(Operation *op) {
  Value found, first;
  bool isPast = false;
  op->getParentOfType<func::FuncOp>().walk<WalkOrder::PreOrder>([&](Operation *other) {
    isPast |= other == op;
    if (isCopyOut(other)) {
      first = first ? first : other->getOperand(0);
      found = found || !isPast ? found : other->getOperand(0);
    }
  });
  return found ? found : first;
}

/// An id that is fetched only to be set and waited for at once.
static bool isHandover(Operation *fetch) {
  if (!isa_and_present<lt::FetchEventIdOp>(fetch) || fetch->getResult(0).getNumUses() != 2)
    return false;
  Operation *set = fetch->getNextNode(), *wait = set->getNextNode();
  auto isOwn = [&](Operation *flag) {
    return flag->getNumOperands() == 1 && flag->getOperand(0) == fetch->getResult(0) &&
           argumentsOf(flag, "pipes") == argumentsOf(fetch, "pipes");
  };
  return isa<lt::SetFlagOp>(set) && isa_and_present<lt::WaitFlagOp>(wait) && isOwn(set) &&
         isOwn(wait);
}

bool Printer::printControl(Operation *op) {
  std::string event =
      "HardEvent::" + keywordOf(op, "pipes", 0).upper() + "_" + keywordOf(op, "pipes", 1).upper();
  auto ofPipe = [&](StringRef function, ArrayRef<std::string> arguments) {
    return callOf(pipe + "." + function + "<" + event + ">", arguments);
  };
  bool isKnown = true;
  TypeSwitch<Operation *>(op)
      .Case<lt::GetBlockIdxOp, lt::GetBlockNumOp>([&](auto query) {
        defineOrInline(query, Code(ascendc::apiNameOf(op->getName().stripDialect()) + "()"));
      })
      .Case<lt::ResetMaskOp, lt::SetMaskCountOp, lt::SetMaskNormOp, lt::SetAtomicNoneOp,
            lt::SyncAllOp>([&](auto) { call(op, {}); })
      .Case<lt::SetAtomicAddOp, lt::SetAtomicMaxOp, lt::SetAtomicMinOp>([&](auto) {
        Value target = nextCopiedOut(op);
        call(op, {}, target ? elementOf(target) : "float");
      })
      .Case([&](lt::SetVectorMaskOp) {
        Texts arguments = has(op, "mask_bits") ? inHexadecimal(op, numbers(op, "mask_bits"))
                                               : numbers(op, has(op, "mask") ? "mask" : "count");
        std::reverse(arguments.begin(), arguments.end());
        call(op, arguments,
             has(op, "count") ? "half, MaskMode::COUNTER" : "half, MaskMode::NORMAL");
      })
      .Case([&](lt::PipeBarrierOp) { call(op, {}, "PIPE_" + keywordOf(op, "pipe").upper()); })
      .Case<lt::SetFlagOp, lt::WaitFlagOp>([&](auto) {
        if (op->getNumOperands() == 0 || !isHandover(op->getOperand(0).getDefiningOp()))
          call(op, number(op, "id").text, event);
      })
      .Case([&](lt::FetchEventIdOp id) {
        isHandover(op) ? line("Handover<" + event + ">();")
                       : define(id, Code(ofPipe("FetchEventID", {})), "event");
      })
      .Case([&](lt::AllocEventIdOp id) { define(id, Code(ofPipe("AllocEventID", {})), "event"); })
      .Case([&](lt::ReleaseEventIdOp) {
        line(ofPipe("ReleaseEventID", number(op, "id").text) + ";");
      })
      .Case([&](lt::CrossCoreSetFlagOp) {
        call(op, number(op, "id").text,
             keywordOf(op, "mode") == "all" ? "0, PIPE_MTE3" : "1, PIPE_MTE3");
      })
      .Case([&](lt::CrossCoreWaitFlagOp) { call(op, number(op, "id").text); })
      .Case<lt::IbSetOp, lt::IbWaitOp>([&](auto mailbox) {
        call(op, {textOf(mailbox.getFlags()), textOf(mailbox.getWork()), number(op, "block").text,
                  number(op, "id").text});
      })
      .Case([&](lt::DataCacheCleanAndInvalidOp clean) {
        call(op, textOf(clean.getSource()),
             elementOf(clean.getSource()) + (keywordOf(op, "mode") == "line"
                                                 ? ", CacheLine::SINGLE_CACHE_LINE"
                                                 : ", CacheLine::ENTIRE_DATA_CACHE"));
      })
      .Case([&](lt::PrintfOp print) { printPrintf(print); })
      .Case([&](lt::DumpTensorOp dump) {
        if (dump.getLabel())
          line(callOf("printf", {R"("%s\n")", stringLiteral(*dump.getLabel())}) + ";");
        call(op, {textOf(dump.getSource()), std::to_string(sourceLine(op->getLoc()).getLine()),
                  (has(op, "count") ? number(op, "count") : lengthOf(dump.getSource())).text});
      })
      .Default([&](Operation *) { isKnown = false; });
  return isKnown;
}

} // namespace piton::device
