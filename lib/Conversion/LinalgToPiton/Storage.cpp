// Where the tensors of a function lie, and who frees them.

#include "Storage.h"

namespace piton::nd {

Type memoryType(Type element) {
  return element.isInteger(1) ? IntegerType::get(element.getContext(), 8) : element;
}
int64_t bytesOf(Type element) { return memoryType(element).getIntOrFloatBitWidth() / 8; }
Expr fromMemory(const Expr &loaded, Type element) {
  return element.isInteger(1) ? loaded != 0 : loaded;
}
Expr toMemory(const Expr &value) { return value.to(memoryType(value.element())); }

Expr combine(vector::CombiningKind kind, const Expr &a, const Expr &b) {
  using enum vector::CombiningKind;
  if (kind != MAXIMUMF && kind != MINIMUMF)
    return a.emitter().combine(kind, a, b);
  return select(isNan(b), b, select(kind == MAXIMUMF ? b > a : b < a, b, a));
}

Expr Storage::evaluate(const Polynomial &number) {
  Expr sum = 0;
  for (const Polynomial::Term &term : number.terms()) {
    Expr product = 1;
    for (unsigned symbol : term.symbols) {
      auto [value, axis] = symbols.meaningOf(symbol);
      product = product * (axis < 0 ? e(scalars.lookup(value)) : stored.at(value).sizes[axis]);
    }
    sum = sum + product * term.factor;
  }
  return sum;
}

Exprs Storage::sizesOf(Value tensor) {
  return llvm::map_to_vector<4>(symbols.shapeOf(tensor),
                                [&](const Polynomial &size) { return evaluate(size); });
}

Expr Storage::bytesOf(Value tensor) {
  return countOf(sizesOf(tensor)) * nd::bytesOf(elementOf(tensor.getType()));
}

void Storage::forEachItem(const Expr &count, const Expr &work, function_ref<void(Expr)> body) {
  parallel(count, work, [&](const Expr &begin, const Expr &end) { e.loop(begin, end, 1, body); });
}

int64_t Storage::lanesOf(Type element) const {
  return plain ? 1 : target.vectorBits / 8 / nd::bytesOf(element);
}

//===--- Finding tensors ---===//

Value Storage::addressOfConstant(DenseElementsAttr contents) {
  memref::GlobalOp &global = globals[contents];
  if (!global) {
    contents = contents.reshape(
        RankedTensorType::get(contents.getNumElements(), contents.getElementType()));
    if (contents.getElementType().isInteger(1))
      contents = contents.mapValues(e.getI8Type(), [](const APInt &bit) { return bit.zext(8); });
    OpBuilder detached(e.getContext());
    global = memref::GlobalOp::create(
        detached, e.getLoc(), "constant", e.getStringAttr("private"),
        MemRefType::get(contents.getNumElements(), contents.getElementType()), contents, true,
        e.getI64IntegerAttr(abi::kBufferAlignment));
    functions.insert(global);
  }
  return AddressOp::create(e,
                           memref::GetGlobalOp::create(e, global.getType(), global.getSymName()));
}

Address Storage::addressOf(Value tensor) {
  Value origin = originOf(tensor);
  if (auto constant = origin.getDefiningOp<arith::ConstantOp>())
    return {addressOfConstant(llvm::cast<DenseElementsAttr>(constant.getValue()))};
  const Stored &known = stored.at(origin);
  if (known.buffer)
    return {known.buffer};
  Address spilled = temporary(8);
  e.store(toMemory(e(known.scalar)), spilled);
  return spilled;
}

Expr Storage::scalarOf(Value tensor) {
  Value origin = originOf(tensor);
  Type element = elementOf(tensor.getType());
  if (auto constant = origin.getDefiningOp<arith::ConstantOp>())
    return e.make<arith::ConstantOp>(
        *llvm::cast<DenseElementsAttr>(constant.getValue()).value_begin<TypedAttr>());
  if (Value scalar = stored.at(origin).scalar)
    return e(scalar);
  return fromMemory(e.load(memoryType(element), addressOf(tensor)), element);
}

//===--- Making tensors ---===//

static bool isBaseOf(OpOperand &use) {
  Operation *op = use.getOwner();
  return (isa<CoreUpdateOp>(op) && use.getOperandNumber() == 1) ||
         (isa<CoreScatterOp>(op) && use.getOperandNumber() == 2);
}

/// Whether its memory may be needed beyond the uses that its block shows.
bool Storage::escapes(Value tensor) const {
  return llvm::any_of(tensor.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<CoreReshapeOp>(user))
      return escapes(user->getResult(0));
    if (isBaseOf(use))
      return !tensor.hasOneUse() || tensor.getDefiningOp<CoreReshapeOp>() ||
             user->getBlock() != tensor.getParentBlock() || escapes(user->getResult(0));
    bool goesAsScalar = llvm::cast<ShapedType>(tensor.getType()).getRank() == 0 &&
                        !isa<func::FuncDialect>(user->getDialect());
    return isa<CoreAssignOp, CoreLaunchOp, func::CallOp, func::ReturnOp>(user) ||
           (!goesAsScalar && isa<scf::YieldOp, scf::ConditionOp, scf::WhileOp, CorePushOp>(user));
  });
}

Address Storage::temporary(const Expr &bytes) {
  Address buffer = e.alloc(bytes);
  buffer.buffer.getDefiningOp<AllocOp>().setConfined(true);
  return buffer;
}

/// The runtime multiplies the sizes, so that it can tell if they overflow.
Value Storage::newTensor(Value tensor) {
  Exprs sizes = sizesOf(tensor), arguments = {0, nd::bytesOf(elementOf(tensor.getType()))};
  arguments.append(sizes);
  arguments[0] = sizes.size() + 1;
  return e.call("new_tensor", arguments, {}, e.bufferType()).getResult();
}

Address Storage::allocate(Value tensor) {
  // The frame is taken even if a branch never runs, and is limited like all of a block's memory.
  int64_t most = isa<func::FuncOp>(tensor.getParentBlock()->getParentOp()) ? 256 << 20 : 4 << 20;
  std::optional<int64_t> count = symbols.countOf(tensor).constant();
  int64_t bytes =
      count >= 0 && count <= most ? *count * nd::bytesOf(elementOf(tensor.getType())) : -1;
  if (bytes < 0 || bytes > most || plannedBytes + bytes > abi::kMaxBufferBytes || escapes(tensor)) {
    define(tensor, newTensor(tensor), true);
  } else {
    define(tensor, temporary(bytes).buffer, true);
    stored[tensor].plannedBytes = bytes;
    plannedBytes += bytes;
  }
  return addressOf(tensor);
}

void Storage::define(Value tensor, Value buffer, bool isOwned, ArrayRef<Expr> sizes) {
  stored[tensor].buffer = buffer;
  if (!sizes.empty())
    stored[tensor].sizes = Exprs(sizes);
  if (isOwned && buffer)
    scope->owned.push_back(tensor);
}

void Storage::defineScalar(Value tensor, const Expr &element) {
  stored[tensor].scalar = e.value(element, elementOf(tensor.getType()));
}

//===--- Ownership ---===//

bool Storage::diesHere(Value origin) const {
  return scope->lastUses.lookup(origin) == scope->current &&
         llvm::is_contained(scope->owned, origin);
}

Value Storage::retain(Value buffer) {
  e.call("retain_tensor", {e(buffer)});
  return buffer;
}

Value Storage::share(Value tensor) {
  Value origin = originOf(tensor);
  if (origin.getDefiningOp<arith::ConstantOp>())
    return addressOf(tensor).buffer;
  if (Value scalar = stored.at(origin).scalar) {
    Value buffer = newTensor(origin);
    e.store(toMemory(e(scalar)), {buffer});
    return buffer;
  }
  if (!diesHere(origin) || scope->borrowed.contains(origin))
    return retain(stored.at(origin).buffer);
  llvm::erase(scope->owned, origin);
  return stored.at(origin).buffer;
}

Address Storage::takeOver(Value result, Value base) {
  if (int64_t planned = stored.lookup(base).plannedBytes; planned >= 0) {
    llvm::erase(scope->owned, base);
    define(result, stored.at(base).buffer, true);
    stored[result].plannedBytes = planned;
  } else {
    define(result,
           e.call("own_tensor", {e(share(base)), bytesOf(base)}, {}, e.bufferType()).getResult(),
           true);
  }
  return addressOf(result);
}

void Storage::releaseDead() {
  llvm::erase_if(scope->owned, [&](Value tensor) {
    if (scope->lastUses.lookup_or(tensor, scope->current) != scope->current)
      return false;
    const Stored &known = stored.at(tensor);
    if (known.plannedBytes < 0)
      e.call("release_tensor", {e(known.buffer)});
    plannedBytes -= std::max<int64_t>(known.plannedBytes, 0);
    return true;
  });
}

//===--- The edges of regions ---===//

static bool goesAsScalar(Type type) {
  return isa<TensorType>(type) && llvm::cast<TensorType>(type).getRank() == 0;
}

static ArrayRef<int64_t> shapeOf(Type type) {
  return isa<TensorType>(type) ? llvm::cast<TensorType>(type).getShape() : ArrayRef<int64_t>();
}

SmallVector<Type> Storage::partTypes(TypeRange types) {
  SmallVector<Type> parts;
  for (Type type : types) {
    if (goesAsScalar(type))
      parts.push_back(elementOf(type));
    else
      parts.push_back(isNdType(type) ? e.bufferType() : type);
    parts.append(llvm::count(shapeOf(type), ShapedType::kDynamic), e.getI64Type());
  }
  return parts;
}

SmallVector<Value> Storage::send(ValueRange values) {
  SmallVector<Value> parts;
  for (Value value : values) {
    if (goesAsScalar(value.getType()))
      parts.push_back(e.value(scalarOf(value), elementOf(value.getType())));
    else
      parts.push_back(isNdType(value.getType()) ? share(value) : scalars.lookup(value));
    for (auto [size, fixed] : llvm::zip_equal(sizesOf(value), shapeOf(value.getType())))
      if (ShapedType::isDynamic(fixed))
        parts.push_back(e.value(size));
  }
  return parts;
}

void Storage::receive(ValueRange values, ValueRange parts) {
  auto next = parts.begin();
  for (Value value : values) {
    Value first = *next++;
    Exprs sizes = llvm::map_to_vector<4>(shapeOf(value.getType()), [&](int64_t fixed) {
      return ShapedType::isDynamic(fixed) ? e(*next++) : fixed;
    });
    if (goesAsScalar(value.getType()))
      defineScalar(value, e(first));
    else if (isNdType(value.getType()))
      define(value, first, true, sizes);
    else
      scalars.map(value, first);
  }
}

//===--- Shared code ---===//

void Storage::callRoutine(const Twine &name, ArrayRef<Expr> arguments,
                          function_ref<void(ArrayRef<Expr>)> build) {
  SmallVector<Value> operands = e.values(arguments);
  func::FuncOp &routine = routines[name.str()];
  if (!routine) {
    routine = func::FuncOp::create(e.getLoc(), name.str(),
                                   e.getFunctionType(ValueRange(operands).getTypes(), {}));
    routine.setPrivate();
    functions.insert(routine);
    OpBuilder::InsertionGuard restore(e);
    e.setInsertionPointToStart(routine.addEntryBlock());
    build(llvm::map_to_vector<4>(routine.getArguments(),
                                 [&](Value argument) { return e(argument); }));
    func::ReturnOp::create(e);
  }
  func::CallOp::create(e, routine, operands);
}

void Storage::parallel(const Expr &count, const Expr &work, function_ref<void(Expr, Expr)> body) {
  if (plain)
    body(0, count);
  else
    e.parallel(count, work, body);
}

} // namespace piton::nd
