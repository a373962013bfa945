// Builds `lt` ops, and the loops round them.

#include "LtBuilder.h"

namespace piton::device {

bool usesCurrentMask(Operation *op) {
  auto known = dyn_cast<lt::KernelOp>(op);
  return known && (lt::clauseKeyword(known, "mask") == "current" ||
                   lt::clauseKeyword(known, "count") == "current");
}

Location withoutNames(Location location) {
  while (auto named = dyn_cast<NameLoc>(location))
    location = named.getChildLoc();
  if (auto call = dyn_cast<CallSiteLoc>(location))
    return CallSiteLoc::get(withoutNames(call.getCallee()), call.getCaller());
  return location;
}

LtBuilder::LtBuilder(Operation *op) : Emitter(op) { setLoc(withoutNames(op->getLoc())); }

Operation *LtBuilder::op(StringRef mnemonic, ValueRange operands, ArrayRef<Clause> clauses,
                         Type result) {
  SmallVector<lt::WrittenClause> written;
  for (const Clause &clause : clauses) {
    auto &arguments = written.emplace_back(lt::WrittenClause{clause.name}).arguments;
    for (const auto &argument : clause.arguments) {
      const Expr *number = std::get_if<Expr>(&argument);
      if (!number)
        arguments.push_back(getStringAttr(std::get<StringRef>(argument)));
      else if (std::optional<int64_t> literal = number->constant())
        arguments.push_back(getI64IntegerAttr(*literal));
      else if (number->type().isIndex() || clause.name == "mask_bits")
        arguments.push_back(value(*number));
      else
        arguments.push_back(index(*number));
    }
  }
  OperationState state(getLoc(), ("lt." + mnemonic).str(), operands, result ? result : TypeRange());
  return lt::createWithClauses(*this, state, written);
}

Expr LtBuilder::numberOf(Operation *op, StringRef clause, unsigned position,
                         const Expr &otherwise) {
  SmallVector<OpFoldResult> arguments = lt::clauseArguments(cast<lt::KernelOp>(op), clause);
  if (arguments.empty())
    return otherwise;
  std::optional<int64_t> literal = getConstantIntValue(arguments[position]);
  return literal ? Expr(*literal) : (*this)(cast<Value>(arguments[position]));
}

//===--- Views ---===//

Value LtBuilder::buffer(Type element, const Expr &length, StringRef name) {
  std::optional<int64_t> known = length.constant();
  int64_t rounded =
      known ? *roundUp(std::max<int64_t>(*known, 1), lt::lanesPerRepeat(element)).constant()
            : ShapedType::kDynamic;
  Type type = lt::LocalTensorType::get(getContext(), rounded, element, lt::Position::VecCalc);
  Operation *made = known ? op("alloc", {}, {}, type) : op("alloc", {}, {{"size", {length}}}, type);
  return named(made->getResult(0), name);
}

static Type viewLike(Value view, Type element) {
  if (isa<MemRefType>(view.getType()))
    return MemRefType::get(ShapedType::kDynamic, element);
  return lt::LocalTensorType::get(view.getContext(), ShapedType::kDynamic, element,
                                  lt::positionOf(view));
}

Value LtBuilder::from(Value view, const Expr &offset) {
  if (offset.is(0))
    return view;
  return op("slice", view, {{"offset", {offset}}}, viewLike(view, lt::elementOf(view)))
      ->getResult(0);
}

Value LtBuilder::as(Value view, Type element) {
  if (lt::elementOf(view) == element)
    return view;
  return op("reinterpret_cast", view, {}, viewLike(view, element))->getResult(0);
}

Expr LtBuilder::get(Value view, const Expr &at) {
  return (*this)(
      op("get_value", view, {{"at", {at}}}, lt::scalarTypeOf(lt::elementOf(view)))->getResult(0));
}

void LtBuilder::set(Value view, const Expr &at, const Expr &element) {
  op("set_value", {view, scalarFor(view, element)}, {{"at", {at}}});
}

Value LtBuilder::scalarFor(Value view, const Expr &number) {
  return value(number, lt::scalarTypeOf(lt::elementOf(view)));
}

void LtBuilder::require(const Expr &holds, StringRef fault, const Message &message) {
  if (holds.isTrue())
    return;
  Exprs shown;
  std::string text = message.render(message.text, shown);
  if (!message.hint.empty())
    text += "; " + message.render(message.hint, shown);
  auto values = llvm::map_to_vector(shown, [&](const Expr &number) { return index(number); });
  lt::RequireOp::create(*this, value(holds), values, fault, text);
}

//===--- Names and loops ---===//

Value LtBuilder::named(Value value, StringRef name) {
  if (sourceName(value.getLoc()).empty())
    value.setLoc(NameLoc::get(getStringAttr(name), value.getLoc()));
  return value;
}

Expr LtBuilder::named(const Expr &number, StringRef name) {
  if (!number.isLiteral())
    named(value(number), name);
  return number;
}

void LtBuilder::forEach(const Expr &from, const Expr &to, const Expr &step, StringRef name,
                        function_ref<void(Expr)> body) {
  if (from.isLiteral() && to.isLiteral() && step.isLiteral() && (to <= from + step).isTrue())
    return when(from < to, [&] { body(from); });
  Value first = index(from), end = index(to);
  auto loop = scf::ForOp::create(*this, first, end, index(step));
  InsertionGuard restore(*this);
  setInsertionPointToStart(loop.getBody());
  body((*this)(named(loop.getInductionVar(), name)));
}

Expr LtBuilder::pieceAt(const Expr &start, const Expr &total, int64_t step, StringRef name) {
  if (step == 1 || total.constant().value_or(1) % step == 0)
    return step;
  return named(min(total - start, step), (name + "_count").str());
}

void LtBuilder::forEachPiece(const Expr &total, int64_t most, int64_t step, StringRef name,
                             Piece body) {
  if (total.is(0))
    return;
  if (total.constant().value_or(most) <= step)
    return body(0, total);
  forEach(0, total, step, name,
          [&](const Expr &start) { body(start, pieceAt(start, total, step, name)); });
}

} // namespace piton::device
