// Makes `lt` ops of recorded calls. It knows nothing of any one op's rules.

#include "../Recorded.h"
#include "Translator.h"
#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/ScopeExit.h"

using namespace piton;
using namespace piton::ascendc;

static Type withElement(Type view, Type element) {
  if (auto local = dyn_cast<lt::LocalTensorType>(view))
    return lt::LocalTensorType::get(view.getContext(), ShapedType::kDynamic, element,
                                    local.getPosition());
  return MemRefType::get(ShapedType::kDynamic, element);
}

Value Translator::reinterpret(Value view, Type type) {
  return view.getType() == type ? view : lt::ReinterpretCastOp::create(b, type, view);
}

Value Translator::viewOf(Value bytes, Value offset, Type element) {
  bool isWhole = isZeroInteger(offset);
  auto key = std::tuple(b.getBlock(), bytes, isWhole ? Value() : offset, element);
  if (Value known = views.lookup(key))
    return known;
  if (!isWhole)
    bytes = createOp("slice", bytes, withElement(bytes.getType(), lt::elementOf(bytes)), "offset",
                     offset);
  return views[key] = reinterpret(bytes, withElement(bytes.getType(), element));
}

/// Tensors of several positions in the Unified Buffer meet as `veccalc` ones.
Type Translator::tensorTypeOf(llvm::Value *handle) {
  llvm::SmallSetVector<llvm::Value *, 8> reached;
  llvm::SmallSetVector<unsigned, 2> positions;
  reached.insert(handle);
  for (size_t next = 0; next < reached.size(); ++next) {
    auto *source = dyn_cast<llvm::Instruction>(reached[next]);
    if (!source)
      continue;
    StringRef name = recordedName(source);
    if (name == "alloc")
      positions.insert(cast<llvm::ConstantInt>(source->getOperand(1))->getZExtValue());
    else if (name == "alloc_tensor" || name == "deque")
      positions.insert(source->getOperand(1)->getType()->getPointerAddressSpace() - FirstQueue);
    else
      reached.insert_range(llvm::make_filter_range(
          source->operand_values(), [](llvm::Value *value) { return isHandle(value->getType()); }));
  }
  if (positions.size() > 1 && positions.contains(static_cast<unsigned>(lt::Position::L1)))
    refuse("this tensor may lie in L1 or in the Unified Buffer; use a variable for each");
  return b.getType<lt::LocalTensorType>(
      ShapedType::kDynamic, b.getIntegerType(8, false),
      positions.size() == 1 ? static_cast<lt::Position>(positions[0]) : lt::Position::VecCalc);
}

Value Translator::handleOf(llvm::Value *handle, StringRef opName) {
  if (isa<llvm::Constant>(handle))
    require(
        integer(0, b.getI1Type()), "bounds",
        (opName.empty() ? "uses" : "gives lt." + opName.str()) +
            (handle->getType()->getPointerAddressSpace() == TensorHandle
                 ? " a tensor that has no buffer; take one from a TBuf or a queue, after InitBuffer"
                 : " a queue that has no buffers; call InitBuffer on it first"));
  return valueOf(handle);
}

Value Translator::placeholder(Type type) {
  if (Value known = placeholders.lookup(type))
    return known;
  ImplicitLocOpBuilder first(kernel.location, b.getContext());
  first.setInsertionPointToStart(&function.front());
  auto clause = [&](StringRef name, int64_t number) {
    return lt::ClauseAttr::get(b.getContext(), name, b.getI64ArrayAttr(number));
  };
  Value made;
  if (isa<lt::LocalTensorType>(type))
    made = lt::AllocOp::create(first, type, UnitAttr(), {}, b.getArrayAttr(clause("size", 0)));
  else if (isa<lt::QueueType>(type))
    made = lt::QueueOp::create(first, type, {},
                               b.getArrayAttr({clause("buffers", 1), clause("size", 0)}));
  else if (auto memref = dyn_cast<MemRefType>(type))
    made = memref::AllocaOp::create(first, memref, Value(arith::ConstantIndexOp::create(first, 0)));
  else
    made = arith::ConstantOp::create(first, b.getZeroAttr(type));
  return placeholders[type] = made;
}

void Translator::require(Value holds, StringRef faultClass, StringRef message, ValueRange shown) {
  if (matchPattern(holds, m_One()))
    return;
  lt::RequireOp::create(
      b, holds,
      llvm::map_to_vector(
          shown, [&](Value number) { return toIndex(resize(number, b.getI64Type(), true)); }),
      faultClass, message);
}

Value Translator::translateView(llvm::CallInst &call) {
  StringRef name = textOf(call.getArgOperand(call.arg_size() - 1)).value_or("");
  if (name.empty())
    return refuse("a tensor of this element type is missing from Piton; use half, bfloat16_t, "
                  "float, bool or an integer");
  Type element = parseType(name, b.getContext());
  llvm::Value *source = call.getArgOperand(1);
  if (isHandle(source->getType()))
    return viewOf(handleOf(source, call.use_empty() ? "" : recordedName(call.user_back())),
                  widen(call.getArgOperand(2)), element);
  auto [memory, offset, isFound] = locateGlobal(source, integer(0));
  if (matchPattern(isFound, m_Zero()))
    require(isFound, "bounds", "uses a GlobalTensor that has no array; call SetGlobalBuffer on it");
  return viewOf(memory, offset, element);
}

Value Translator::translateRecorded(llvm::CallInst &call) {
  StringRef name = recordedName(&call);
  auto text = [&](unsigned position) { return textOf(call.getArgOperand(position)).value_or(""); };
  if (name == "view")
    return translateView(call);
  if (name == "pointer")
    return integer(0);
  if (name == "tensor_at")
    return localBufferAt(valueOf(call.getArgOperand(1)));
  if (name == "refuse")
    return refuse(text(1));
  if (name == "printf")
    translatePrintf(call);
  else if (name == "require")
    require(valueOf(call.getArgOperand(1)), text(2), text(3),
            llvm::map_to_vector(llvm::drop_begin(call.args(), 4), [&](llvm::Value *number) {
              return resize(valueOf(number), b.getI64Type(),
                            number->getType()->getIntegerBitWidth() >= 32);
            }));
  else
    return translateOp(call, name);
  return {};
}

Value Translator::translateOp(llvm::CallInst &call, StringRef name) {
  OperationState state(b.getLoc(), ("lt." + name).str());
  if (!state.name.isRegistered())
    return refuse("'" + name + "' is missing from Piton");
  SmallVector<RecordedClause> clauses;
  for (auto *next = call.arg_begin() + (name == "alloc" ? 2 : 1); next != call.arg_end(); ++next) {
    std::optional<StringRef> text = textOf(*next);
    if (!text && clauses.empty()) {
      state.addOperands(isHandle(next->get()->getType()) ? handleOf(*next, name) : valueOf(*next));
    } else if (!text) {
      clauses.back().arguments.push_back(
          {clauses.back().name == "mask_bits" ? valueOf(*next) : widen(*next)});
    } else if (text->consume_front("=")) {
      clauses.back().arguments.push_back({text->contains('|') ? widen(*++next) : Value(),
                                          llvm::to_vector(llvm::split(*text, '|'))});
    } else {
      clauses.push_back({*text});
    }
  }
  // The header names a mask last, and the op has it ahead of the repeats.
  if (!clauses.empty() && clauses.back().name.starts_with("mask"))
    std::rotate(
        llvm::find_if(llvm::drop_end(clauses), [](auto &one) { return one.name == "repeat"; }),
        &clauses.back(), clauses.end());

  if (state.operands.size() == 2)
    if (auto queue = dyn_cast<lt::QueueType>(state.operands[0].getType()))
      state.operands[1] = reinterpret(state.operands[1], queue.getTensorType());
  if (name == "alloc")
    state.addAttribute("manual_sync", b.getUnitAttr());
  if (call.getType()->isVoidTy())
    return chooseKeywords(state, clauses, isUnconditional(call.getParent()));
  bool givesNumber = call.getType()->isIntegerTy() && name != "get_value";
  state.addTypes(givesNumber ? b.getIndexType() : typeOf(&call));
  if (StringAttr given = bufferNames.lookup(sourceLine(state.location));
      given && isHandle(call.getType()))
    state.location = NameLoc::get(given, state.location);
  Value result = chooseKeywords(state, clauses, isUnconditional(call.getParent()));
  return givesNumber ? resize(result, typeOf(&call), true) : result;
}

/// What the verifier has against an op, or an empty string.
static std::string objectionTo(Operation *op) {
  std::string objection;
  ScopedDiagnosticHandler listen(op->getContext(),
                                 [&](Diagnostic &found) { objection = found.str(); });
  return succeeded(op->getName().verifyInvariants(op)) ? "" : objection;
}

/// A keyword that is chosen at run time gives a branch for each. `isSure` says that the op runs as
/// it is; if not, a number or a keyword that it refuses is a fault only once that happens.
Value Translator::chooseKeywords(OperationState &state, SmallVector<RecordedClause> &clauses,
                                 bool isSure) {
  auto fail = [&](StringRef message) {
    require(integer(0, b.getI1Type()), "parameter", message);
    return state.types.empty() ? Value() : placeholder(state.types[0]);
  };
  for (RecordedClause &clause : clauses) {
    for (RecordedClause::Argument &argument : clause.arguments) {
      if (argument.keywords.empty() || !argument.number)
        continue;
      RecordedClause::Argument all = argument;
      llvm::scope_exit restore([&] { argument = all; });
      std::string lacking = ("has a " + clause.name + " that is missing from Piton").str();
      if (std::optional<int64_t> known = getConstantIntValue(all.number)) {
        if (*known < 0 || *known >= std::ssize(all.keywords) || all.keywords[*known].empty())
          return isSure ? refuse("this call " + lacking) : fail(lacking);
        argument = {{}, {all.keywords[*known]}};
        return chooseKeywords(state, clauses, isSure);
      }
      auto cases = llvm::to_vector(llvm::seq(std::ssize(all.keywords)));
      auto choice =
          scf::IndexSwitchOp::create(b, state.types, toIndex(all.number), cases, cases.size());
      for (auto [position, region] : llvm::enumerate(choice->getRegions())) {
        // The default comes first.
        b.createBlock(&region);
        argument.number = integer(static_cast<int64_t>(position) - 1);
        Value result = chooseKeywords(state, clauses, false);
        scf::YieldOp::create(b, result ? result : ValueRange());
      }
      b.setInsertionPointAfter(choice);
      return state.types.empty() ? Value() : choice.getResult(0);
    }
  }

  Operation *op = createOp(state, clauses, /*usesLiterals=*/true);
  if (!isSure && !objectionTo(op).empty()) {
    op->erase();
    op = createOp(state, clauses, /*usesLiterals=*/false);
    std::string objection = objectionTo(op);
    if (!objection.empty() && op->getParentOfType<scf::IndexSwitchOp>()) {
      op->erase();
      return fail(StringRef(objection).split("' op ").second.rsplit(" [").first);
    }
  }
  return state.types.empty() ? Value() : op->getResult(0);
}

Operation *Translator::createOp(const OperationState &state, ArrayRef<RecordedClause> clauses,
                                bool usesLiterals) {
  SmallVector<lt::WrittenClause> written;
  for (const RecordedClause &clause : clauses) {
    auto &arguments = written.emplace_back(lt::WrittenClause{clause.name}).arguments;
    for (const auto &[number, keywords] : clause.arguments) {
      std::optional<int64_t> literal = number ? getConstantIntValue(number) : std::nullopt;
      if (!keywords.empty())
        arguments.push_back(b.getStringAttr(keywords[0]));
      else if (literal && (usesLiterals || clause.name == "axis"))
        arguments.push_back(b.getI64IntegerAttr(*literal));
      else
        arguments.push_back(clause.name == "mask_bits" ? number : toIndex(number));
    }
  }
  return lt::createWithClauses(b, state, written);
}

Value Translator::createOp(StringRef name, ValueRange operands, Type result, StringRef clause,
                           Value number) {
  OperationState state(b.getLoc(), ("lt." + name).str(), operands, result ? result : TypeRange());
  Operation *op = createOp(state, RecordedClause{clause, {{number}}}, /*usesLiterals=*/true);
  return result ? op->getResult(0) : Value();
}
