// Builds loops, memory accesses and guards from `Expr`s.

#include "piton/Dialect/Piton/IR/Emitter.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace piton;

Expr piton::countOf(ArrayRef<Expr> shape) {
  Expr count = 1;
  for (const Expr &size : shape)
    count = count.is(0) || size.is(0) ? 0 : count * size;
  return count;
}

std::string Message::render(StringRef format, Exprs &values) const {
  std::string result;
  llvm::raw_string_ostream out(result);
  while (!format.empty()) {
    StringRef rest = format.drop_front();
    unsigned position = 0;
    if (format.front() != '{' || rest.consumeInteger(10, position) ||
        position >= arguments.size()) {
      out << format.front();
      format = format.drop_front();
      continue;
    }
    bool inHex = rest.consume_front("x");
    format = rest.drop_front();
    const Argument &argument = arguments[position];
    const auto *number = std::get_if<Expr>(&argument);
    if (const auto *type = std::get_if<Type>(&argument)) {
      out << '\'' << *type << '\'';
    } else if (!number) {
      out << std::get<StringRef>(argument);
    } else if (std::optional<int64_t> known = number->constant()) {
      out << (inHex ? "0x" + llvm::utohexstr(*known) : std::to_string(*known));
    } else if (number->isUnknown()) {
      out << 'N';
    } else {
      auto *slot = llvm::find_if(values, [&](const Expr &seen) { return seen.isSameAs(*number); });
      out << '{' << slot - values.begin() << (inHex ? "x}" : "}");
      if (slot == values.end())
        values.push_back(*number);
    }
  }
  return result;
}

Expr Emitter::operator()(Value value) {
  if (!value.getType().isIndex())
    return {*this, value};
  if (std::optional<int64_t> known = getConstantIntValue(value))
    return *known;
  return make<arith::IndexCastOp>(getI64Type(), value);
}

Value Emitter::value(const Expr &expr, Type type) {
  assert(!expr.isUnknown());
  if (expr.ir && (!type || type == expr.type()))
    return expr.ir;
  if (!expr.isLiteral()) {
    assert(getElementTypeOrSelf(type) == expr.type() && "operands have different types");
    return createOrFold<vector::BroadcastOp>(type, expr.ir);
  }
  const auto *real = std::get_if<double>(&expr.literal);
  if (!type && real)
    type = getF32Type();
  else if (!type)
    type = getIntegerType(std::holds_alternative<bool>(expr.literal) ? 1 : 64);
  Type element = getElementTypeOrSelf(type);
  int64_t integer = expr.constant().value_or(0);
  TypedAttr number;
  if (isa<FloatType>(element))
    number = getFloatAttr(element, real ? *real : static_cast<double>(integer));
  else
    number =
        getIntegerAttr(element, APInt(64, integer).sextOrTrunc(element.getIntOrFloatBitWidth()));
  if (auto vector = dyn_cast<VectorType>(type))
    number = DenseElementsAttr::get(vector, number);
  return arith::ConstantOp::create(*this, number);
}

SmallVector<Value> Emitter::values(ArrayRef<Expr> exprs) {
  return llvm::map_to_vector(exprs, [&](const Expr &expr) { return value(expr); });
}

SmallVector<Value> Emitter::valuesLike(ArrayRef<Expr> exprs, TypeRange types) {
  SmallVector<Value> result;
  for (auto [expr, type] : llvm::zip_equal(exprs, types))
    result.push_back(value(expr, type));
  return result;
}

Exprs Emitter::wrap(ValueRange range) {
  return llvm::map_to_vector<4>(range, [&](Value item) { return Expr(*this, item); });
}

Value Emitter::index(const Expr &expr) {
  return createOrFold<arith::IndexCastOp>(getIndexType(), value(expr));
}

//===--- Control flow ---===//

void Emitter::loop(const Expr &from, const Expr &to, const Expr &step,
                   function_ref<void(Expr)> body) {
  loop(from, to, step, {}, [&](const Expr &counter, ArrayRef<Expr>) {
    body(counter);
    return Exprs();
  });
}

Exprs Emitter::loop(const Expr &from, const Expr &to, const Expr &step, ArrayRef<Expr> initial,
                    function_ref<Exprs(Expr, ArrayRef<Expr>)> body) {
  if (from.isSameAs(to))
    return Exprs(initial);
  if (from.isLiteral() && to.isLiteral() && step.isLiteral() && (to <= from + step).isTrue())
    return (to <= from).isTrue() ? Exprs(initial) : body(from, initial);
  SmallVector<Value> bounds = values({from, to, step});
  auto op = scf::ForOp::create(*this, bounds[0], bounds[1], bounds[2], values(initial),
                               [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard restore(*this);
  setInsertionPointToEnd(op.getBody());
  Exprs next = body({*this, op.getInductionVar()}, wrap(op.getRegionIterArgs()));
  scf::YieldOp::create(*this, valuesLike(next, op.getResultTypes()));
  return wrap(op.getResults());
}

Exprs Emitter::loopWhile(ArrayRef<Expr> initial, function_ref<Expr(ArrayRef<Expr>)> condition,
                         function_ref<Exprs(ArrayRef<Expr>)> body) {
  SmallVector<Value> operands = values(initial);
  SmallVector<Type> types(ValueRange(operands).getTypes());
  SmallVector<Location> locations(types.size(), getLoc());
  auto op = scf::WhileOp::create(*this, types, operands);
  InsertionGuard restore(*this);
  ValueRange state = createBlock(&op.getBefore(), {}, types, locations)->getArguments();
  scf::ConditionOp::create(*this, value(condition(wrap(state))), state);
  state = createBlock(&op.getAfter(), {}, types, locations)->getArguments();
  scf::YieldOp::create(*this, valuesLike(body(wrap(state)), types));
  return wrap(op.getResults());
}

void Emitter::when(const Expr &condition, function_ref<void()> then,
                   function_ref<void()> otherwise) {
  if (condition.isLiteral()) {
    if (function_ref<void()> taken = condition.isTrue() ? then : otherwise)
      taken();
    return;
  }
  auto op = scf::IfOp::create(*this, value(condition), static_cast<bool>(otherwise));
  InsertionGuard restore(*this);
  setInsertionPoint(op.thenYield());
  then();
  if (otherwise) {
    setInsertionPoint(op.elseYield());
    otherwise();
  }
}

Exprs Emitter::branch(const Expr &condition, function_ref<Exprs()> then, ArrayRef<Expr> otherwise) {
  if (condition.isLiteral())
    return condition.isTrue() ? then() : Exprs(otherwise);
  if (otherwise.empty()) {
    when(condition, [&] { then(); });
    return {};
  }
  SmallVector<Value> defaults = values(otherwise);
  auto op = scf::IfOp::create(*this, ValueRange(defaults).getTypes(), value(condition), true);
  InsertionGuard restore(*this);
  setInsertionPointToEnd(op.thenBlock());
  scf::YieldOp::create(*this, valuesLike(then(), op.getResultTypes()));
  setInsertionPointToEnd(op.elseBlock());
  scf::YieldOp::create(*this, defaults);
  return wrap(op.getResults());
}

void Emitter::parallel(const Expr &count, const Expr &work, function_ref<void(Expr, Expr)> body) {
  if ((count <= 1).isTrue() || (work < abi::kLeastSharedWork / max(count, 1)).isTrue())
    return body(0, count);
  auto op = ParallelOp::create(*this, value(count), value(work));
  InsertionGuard restore(*this);
  Block *block = createBlock(&op.getBody(), {}, {getI64Type(), getI64Type()}, {getLoc(), getLoc()});
  body({*this, block->getArgument(0)}, {*this, block->getArgument(1)});
  YieldOp::create(*this);
}

//===--- Vectors ---===//

static int64_t widthOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

Type Emitter::widen(Type element, int64_t width) {
  return width == 1 ? element : VectorType::get(width, element);
}

Expr Emitter::iota(Type element, int64_t width) {
  if (width == 1)
    return typed(0, element);
  auto numbers = llvm::map_to_vector(llvm::seq(width), [&](int64_t lane) {
    return APInt(64, lane).trunc(element.getIntOrFloatBitWidth());
  });
  return make<arith::ConstantOp>(DenseElementsAttr::get(VectorType::get(width, element), numbers));
}

Expr Emitter::shuffle(const Expr &a, const Expr &b, int64_t width,
                      function_ref<int64_t(int64_t)> source) {
  return make<vector::ShuffleOp>(value(a), value(b), llvm::map_to_vector(llvm::seq(width), source));
}

Expr Emitter::slice(const Expr &vector, int64_t first, int64_t width) {
  if (!vector.isVector() || widthOf(vector.type()) == width)
    return vector;
  if (width == 1)
    return extract(vector, first);
  return shuffle(vector, vector, width, [&](int64_t lane) { return first + lane; });
}

Expr Emitter::concat(ArrayRef<Expr> vectors) {
  if (vectors.size() == 1)
    return vectors.front();
  Expr low = concat(vectors.take_front(vectors.size() / 2));
  Expr high = concat(vectors.drop_front(vectors.size() / 2));
  return shuffle(low, high, 2 * widthOf(low.type()), [](int64_t lane) { return lane; });
}

/// Shuffles are cheapest if they move whole 128-bit parts, or stay within them.
Exprs Emitter::transpose(ArrayRef<Expr> square) {
  Exprs rows(square);
  int64_t side = std::ssize(rows),
          part = std::min<int64_t>(side, 128 / rows[0].element().getIntOrFloatBitWidth());
  auto eachRow = [&](function_ref<Expr(int64_t)> next) {
    rows = llvm::map_to_vector<4>(llvm::seq(side), next);
  };
  // Each round swaps the off-diagonal quarters of squares half as large as the last round's.
  for (int64_t half = side / 2; half >= part; half /= 2)
    eachRow([&](int64_t row) {
      return shuffle(rows[row & ~half], rows[row | half], side, [&](int64_t lane) {
        return (lane & ~half) + (row & half) + ((lane & half) != 0 ? side : 0);
      });
    });
  // In each square of one part, a round interleaves row `i` with row `i + part / 2`.
  for (int64_t done = 1; done < part; done *= 2)
    eachRow([&](int64_t row) {
      int64_t first = row - row % part + row % part / 2;
      return shuffle(rows[first], rows[first + part / 2], side, [&](int64_t lane) {
        return lane - lane % part + lane % part / 2 + row % 2 * part / 2 + lane % 2 * side;
      });
    });
  return rows;
}

Expr Emitter::extract(const Expr &vector, const Expr &position) {
  if (!vector.isVector())
    return vector;
  return make<vector::ExtractOp>(value(vector), getAsOpFoldResult(index(position)));
}

Expr Emitter::reduce(vector::CombiningKind kind, const Expr &vector) {
  int64_t half = widthOf(vector.type()) / 2;
  if (half == 0)
    return vector;
  return reduce(kind, combine(kind, slice(vector, 0, half), slice(vector, half, half)));
}

Expr Emitter::combine(vector::CombiningKind kind, const Expr &a, const Expr &b) {
  // With no NaN in `a` to replace, these are one instruction.
  if (kind == vector::CombiningKind::MAXNUMF || kind == vector::CombiningKind::MINNUMF)
    return select(kind == vector::CombiningKind::MAXNUMF ? b > a : b < a, b, a);
  return {*this, vector::makeArithReduction(*this, getLoc(), kind, value(a), value(b))};
}

Expr Emitter::identity(vector::CombiningKind kind, Type type) {
  using enum vector::CombiningKind;
  unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  switch (kind) {
  case MUL:
    return typed(1, type);
  case AND:
  case MINUI:
    return typed(-1, type);
  case MINSI:
    return typed(llvm::maxIntN(width), type);
  case MAXSI:
    return typed(llvm::minIntN(width), type);
  case MINNUMF:
  case MINIMUMF:
    return typed(HUGE_VAL, type);
  case MAXNUMF:
  case MAXIMUMF:
    return typed(-HUGE_VAL, type);
  default:
    return typed(0, type);
  }
}

Expr Emitter::maskOfBits(const Expr &bits, int64_t width) {
  if (std::optional<int64_t> known = bits.constant()) {
    APInt set = APInt(64, *known).trunc(width);
    if (set.isZero() || set.isAllOnes())
      return set.isAllOnes();
    auto flags = llvm::map_to_vector(llvm::seq(width), [&](int64_t lane) { return set[lane]; });
    return make<arith::ConstantOp>(getBoolVectorAttr(flags));
  }
  Expr word = bits.toInt(width);
  if (width == 1)
    return word;
  return make<vector::BitCastOp>(widen(getI1Type(), width),
                                 value(word, VectorType::get(1, word.type())));
}

Expr Emitter::bitsOfMask(const Expr &mask) {
  if (!mask.isVector())
    return mask;
  auto word = VectorType::get(1, getIntegerType(widthOf(mask.type())));
  return extract(make<vector::BitCastOp>(word, value(mask)), 0);
}

Expr Emitter::prefixMask(const Expr &count, int64_t width) {
  Expr lanes = max(min(count, width), 0);
  if (lanes.isLiteral())
    return maskOfBits(MaskBits::prefix(lanes).low, width);
  Type counter = getIntegerType(width > 16 ? 8 : 32);
  return iota(counter, width) < lanes.to(counter);
}

//===--- Memory ---===//

static Type storageType(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (!element.isF16() && !element.isBF16())
    return type;
  return Emitter::widen(IntegerType::get(type.getContext(), 16), widthOf(type));
}

static Expr forStorage(const Expr &stored) {
  return stored.bitcast(getElementTypeOrSelf(storageType(stored.type())));
}

Value Emitter::maskOrNull(const Expr &mask, Type data) {
  return mask.isTrue() ? Value() : value(mask, widen(getI1Type(), widthOf(data)));
}

Address Emitter::alloc(const Expr &bytes) {
  return {AllocOp::create(*this, bufferType(), value(bytes), false, false)};
}
Address Emitter::temporary(const Expr &bytes) {
  return {AllocOp::create(*this, bufferType(), value(bytes), false, true)};
}
Address Emitter::scratch(int64_t bytes) {
  return {AllocOp::create(*this, bufferType(), value(bytes), true, false)};
}

Expr Emitter::load(Type type, const Address &at, const Expr &mask, const Expr &index) {
  if (mask.isFalse())
    return typed(0, type);
  return make<LoadOp>(storageType(type), at.buffer, value(at.offset),
                      index.isUnknown() ? Value() : value(index), maskOrNull(mask, type), at.padded)
      .bitcast(getElementTypeOrSelf(type));
}

void Emitter::store(const Expr &stored, const Address &at, const Expr &mask, const Expr &index) {
  if (mask.isFalse())
    return;
  Value data = value(forStorage(typed(stored, {})));
  StoreOp::create(*this, data, at.buffer, value(at.offset),
                  index.isUnknown() ? Value() : value(index), maskOrNull(mask, data.getType()),
                  false, false);
}

void Emitter::storeCompressed(const Expr &stored, const Address &at, const Expr &mask) {
  if (mask.isLiteral() || !stored.isVector())
    return store(stored, at, mask);
  StoreOp::create(*this, value(forStorage(stored)), at.buffer, value(at.offset), Value(),
                  maskOrNull(mask, stored.type()), false, true);
}

//===--- Loops over lanes ---===//

LanesOp Emitter::lanes(const Expr &count, int64_t period, function_ref<void()> body) {
  auto op = LanesOp::create(*this, TypeRange(), value(count), period, false, ArrayAttr());
  InsertionGuard restore(*this);
  createBlock(&op.getLane());
  body();
  YieldOp::create(*this);
  return op;
}

Expr Emitter::reduceLanes(const Expr &count, int64_t period, vector::CombiningKind kind,
                          function_ref<Expr()> body) {
  return reduceLanes(count, period, ArrayRef(kind), [&] { return Exprs{body()}; }).front();
}

Exprs Emitter::reduceLanes(const Expr &count, int64_t period, ArrayRef<vector::CombiningKind> kinds,
                           function_ref<Exprs()> body) {
  // The results' types are known only once the body is built.
  SmallVector<Value> yielded;
  LanesOp draft = lanes(count, period, [&] { yielded = values(body()); });
  if (kinds.empty())
    return {};
  draft.getLane().front().getTerminator()->setOperands(yielded);
  auto op =
      LanesOp::create(*this, ValueRange(yielded).getTypes(), draft.getCount(), period, false,
                      getStrArrayAttr(llvm::map_to_vector(kinds, vector::stringifyCombiningKind)));
  op.getLane().takeBody(draft.getLane());
  draft.erase();
  return wrap(op.getResults());
}

void Emitter::eachRepeat(LanesOp loop, function_ref<void(Expr, Expr)> body) {
  InsertionGuard restore(*this);
  createBlock(&loop.getEachRepeat());
  auto repeat = RepeatOp::create(*this);
  body({*this, repeat.getIndex()}, {*this, repeat.getCount()});
  YieldOp::create(*this);
}

Expr Emitter::active(const MaskBits &mask) {
  if (mask.low.is(-1) && mask.high.is(-1))
    return true;
  return make<ActiveOp>(value(mask.low), value(mask.high));
}

Expr Emitter::read(Type type, const Address &at, ArrayRef<Expr> strides, const Expr &mask) {
  return make<ReadOp>(storageType(type), at.buffer, value(at.offset), values(strides),
                      maskOrNull(mask, type), at.padded)
      .bitcast(type);
}

void Emitter::write(const Expr &written, const Address &at, ArrayRef<Expr> strides,
                    const Expr &mask) {
  Value data = value(forStorage(typed(written, {})));
  WriteOp::create(*this, data, at.buffer, value(at.offset), values(strides),
                  maskOrNull(mask, data.getType()), at.padded);
}

//===--- The runtime ---===//

void Emitter::guard(const Expr &holds, StringRef fault, const Message &message,
                    const Address &place) {
  if (holds.isTrue())
    return;
  Exprs shown;
  std::string text = message.render(message.text, shown);
  std::string hint = message.render(message.hint, shown);
  if (place.buffer)
    shown.push_back(place.offset);
  for (Expr &number : shown)
    number = number.toInt(64);
  GuardOp::create(*this, value(holds), fault, text, hint, values(shown), place.buffer);
}

CallOp Emitter::call(StringRef callee, ArrayRef<Expr> arguments, ArrayRef<StringRef> texts,
                     Type result) {
  return CallOp::create(*this, result, callee, values(arguments), getStrArrayAttr(texts), false,
                        nullptr);
}

void Emitter::pollForStop() {
  guard(getRegister(abi::StopRequest) == 0, "interrupt",
        {"was running when the host asked to stop", ""});
}

Expr Emitter::getRegister(abi::Register which) {
  return make<GetRegisterOp>(abi::kRegisterNames[which]);
}

void Emitter::setRegister(abi::Register which, const Expr &content) {
  SetRegisterOp::create(*this, abi::kRegisterNames[which], value(content));
}
