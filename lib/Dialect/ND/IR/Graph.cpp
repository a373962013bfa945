// Makes tensors: constants, core ops, and the control flow round them.

#include "piton/Dialect/ND/IR/Graph.h"
#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

namespace piton::nd {

Type typeOf(const Tensor &x) {
  if (x.isStack())
    return x.element;
  auto sizes = llvm::map_to_vector(x.shape, [](const Expr &size) {
    return size.constant() >= 0 ? *size.constant() : ShapedType::kDynamic;
  });
  return RankedTensorType::get(sizes, x.element);
}

SmallVector<Type> typesOf(ArrayRef<Tensor> tensors) { return llvm::map_to_vector(tensors, typeOf); }

Type storageOf(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type))
    return tensor.clone(storageOf(tensor.getElementType()));
  if (auto complex = dyn_cast<ComplexType>(type))
    return complex.getElementType();
  return isa<StringType>(type) ? IntegerType::get(type.getContext(), 64) : type;
}

Tensor Graph::blank(Type element, const Shape &shape) {
  Tensor x;
  x.graph = this;
  x.element = element;
  x.shape = shape;
  return x;
}

Tensor Graph::blank(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return blank(type, {});
  return blank(tensor.getElementType(), llvm::map_to_vector<4>(tensor.getShape(), [](int64_t size) {
                 return ShapedType::isDynamic(size) ? Expr() : size;
               }));
}

Tensor Graph::wrap(Value value) {
  Tensor x = blank(value.getType());
  x.value = value;
  if (x.isStack())
    return x;
  // An element-wise op does not state its sizes, since they are those of its operands.
  Value model = value;
  while (model.getDefiningOp<Elementwise>() &&
         !llvm::cast<ShapedType>(model.getType()).hasStaticShape())
    model = *llvm::find_if(model.getDefiningOp()->getOperands(),
                           [](Value operand) { return rankOf(operand) != 0; });
  x.shape = sizesOf(*e, model);
  return x;
}

//===--- Constants ---===//

/// Long enough for a shape, or for the paddings of a few axes.
static constexpr int64_t kMostKnownElements = kMaxRank;

std::optional<Exprs> knownElements(const Tensor &x) {
  if (!x.value || !x.graph->builds() || !x.element.isSignlessInteger() ||
      !(x.count() <= kMostKnownElements).isTrue())
    return std::nullopt;
  Emitter &e = x.graph->emitter();
  if (auto made = x.value.getDefiningOp<tensor::FromElementsOp>())
    return llvm::map_to_vector<4>(made.getElements(), [&](Value element) { return e(element); });
  DenseElementsAttr contents;
  if (!matchPattern(x.value, m_Constant(&contents)))
    return std::nullopt;
  return llvm::map_to_vector<4>(contents.getValues<IntegerAttr>(), [&](IntegerAttr element) {
    return e.make<arith::ConstantOp>(element);
  });
}

Tensor fromElements(const Tensor &like, ArrayRef<Expr> elements) {
  Tensor x = blankLike(like, like.shape);
  if (!x.graph->builds())
    return x;
  Emitter &e = x.graph->emitter();
  auto values =
      llvm::map_to_vector(elements, [&](const Expr &one) { return e.value(one, x.element); });
  auto type = llvm::cast<RankedTensorType>(typeOf(x));
  x.value = values.empty()
                ? arith::ConstantOp::create(e, DenseElementsAttr::get(type, ArrayRef<Attribute>()))
                : e.createOrFold<tensor::FromElementsOp>(type, values);
  return x;
}

Tensor Graph::vector(ArrayRef<Expr> numbers) {
  return fromElements(blank(types().getI64Type(), {numbers.size()}), numbers);
}

Tensor Graph::scalar(const Expr &number, Type element) {
  Tensor x = blank(element ? element : types().getI64Type(), {});
  Type stored = storageOf(x.element);
  if (!builds())
    return x;
  if (x.isComplex())
    return makeComplex(scalar(number, stored), scalar(0, stored));
  if (!number.isLiteral())
    return cast(fromElements(blank(number.type(), {}), number), x.element);
  Attribute contents;
  if (x.isFloat())
    contents = e->getFloatAttr(stored, *number.real());
  else
    contents = e->getIntegerAttr(
        stored, APInt(64, *number.constant()).sextOrTrunc(stored.getIntOrFloatBitWidth()));
  x.value = arith::ConstantOp::create(
      *e, DenseElementsAttr::get(RankedTensorType::get({}, stored), contents));
  return x;
}

/// Each string is its length, as an `i64`, and then its bytes.
static DenseElementsAttr packStrings(DenseElementsAttr strings) {
  SmallVector<char> bytes;
  for (StringRef text : strings.getValues<StringRef>()) {
    llvm::append_range(bytes, std::bit_cast<std::array<char, 8>>(uint64_t{text.size()}));
    llvm::append_range(bytes, text);
  }
  return DenseElementsAttr::getFromRawBuffer(
      RankedTensorType::get(std::ssize(bytes), IntegerType::get(strings.getContext(), 8)), bytes);
}

Tensor Graph::constant(DenseElementsAttr contents) {
  ShapedType type = contents.getType();
  Tensor x = blank(type);
  if (!builds())
    return x;
  if (type.getNumElements() == 0)
    return fill(x.shape, 0, x.element);
  if (contents.isSplat() && x.rank() != 0 &&
      (x.isComplex() || !x.element.isSignlessInteger() ||
       type.getNumElements() > kMostKnownElements)) {
    ShapedType single = RankedTensorType::get({}, x.element);
    return broadcast(
        constant(isa<StringType>(x.element)
                     ? DenseElementsAttr::get(single, contents.getSplatValue<StringRef>())
                     : contents.resizeSplat(single)),
        x.shape);
  }
  if (isa<StringType>(x.element))
    return compute("intern_constants", constant(packStrings(contents)), x.count(), x)[0];
  if (x.isComplex()) {
    Tensor pairs = interleavedBlank(x);
    return deinterleave(constant(DenseElementsAttr::getFromRawBuffer(
                            llvm::cast<ShapedType>(typeOf(pairs)), contents.getRawData())),
                        x.element);
  }
  x.value = arith::ConstantOp::create(*e, contents);
  return x;
}

Tensor Graph::fill(const Shape &shape, const Expr &number, Type element) {
  return broadcast(scalar(number, element), shape);
}

Tensor Graph::iota(const Shape &shape, int64_t axis, Type element) {
  return create<CoreIotaOp>(blank(element ? element : types().getI64Type(), shape), axis)[0];
}

Tensor Graph::emptyStack(Type entry) {
  return create<EmptyStackOp>(blank(StackType::get(context, entry)))[0];
}

//===--- Ops ---===//

Tensors Graph::createResults(ArrayRef<Tensor> results,
                             function_ref<Operation *(TypeRange, ValueRange)> build) {
  Tensors made;
  bool isSized = true;
  for (const Tensor &result : results) {
    made.push_back(blankLike(result, result.shape));
    isSized &= llvm::none_of(result.shape, [](const Expr &size) { return size.isUnknown(); });
    requireShape(
        llvm::filter_to_vector<4>(result.shape, [](auto &size) { return size.isLiteral(); }));
  }
  if (!builds())
    return made;

  SmallVector<Type> stored = llvm::map_to_vector(typesOf(made), storageOf);
  SmallVector<Value> sizes;
  for (auto [result, type] : llvm::zip_equal(made, stored))
    if (isSized && !result.isStack())
      sizes.append(dynamicSizes(*e, type, result.shape));
  Operation *op = build(stored, sizes);
  if (!isSized)
    return receive(op->getResults(), typesOf(made));
  for (auto [result, value] : llvm::zip_equal(made, op->getResults()))
    result.value = value;
  return made;
}

/// The runtime reads them as C strings.
static ArrayAttr textsAttr(Builder builder, ArrayRef<std::string> texts) {
  return builder.getStrArrayAttr(
      llvm::map_to_vector(texts, [](const std::string &text) { return StringRef(text.c_str()); }));
}

Tensors Graph::compute(StringRef function, ArrayRef<Tensor> inputs, ArrayRef<Expr> numbers,
                       ArrayRef<Tensor> results, ArrayRef<std::string> texts) {
  return create<ComputeOp>(results, function, textsAttr(types(), texts), Tensors(inputs),
                           Exprs(numbers));
}

Tensors Graph::invoke(StringRef function, ArrayRef<Tensor> inputs, ArrayRef<Expr> numbers,
                      ArrayRef<Tensor> results, ArrayRef<std::string> texts) {
  return create<InvokeOp>(results, function, textsAttr(types(), texts), Tensors(inputs),
                          Exprs(numbers));
}

//===--- Control flow ---===//

static SmallVector<Type> storageTypes(ArrayRef<Type> types) {
  SmallVector<Type> stored;
  for (Type type : types)
    stored.append(isa<ComplexType>(elementOf(type)) ? 2 : 1, storageOf(type));
  return stored;
}

Value Graph::crossReal(const Tensor &x, Type type) {
  if (x.value && x.value.getType() == type)
    return x.value;
  // A region needs its values even after a rule that cannot hold.
  llvm::SaveAndRestore<bool> forget(hasFailed, false);
  if (!x.value) {
    Tensor stand = blank(type);
    for (Expr &size : stand.shape)
      size = size.constant().value_or(0);
    return crossReal(zerosLike(stand), type);
  }
  auto wanted = llvm::cast<RankedTensorType>(type);
  Shape shape = x.shape;
  for (auto [size, fixed] : llvm::zip_equal(shape, wanted.getShape()))
    size = ShapedType::isStatic(fixed) ? fixed : size;
  if ((countOf(shape) != x.count()).isTrue())
    return crossReal(blank(type), type);
  // The type may say less than is known.
  return createReshape(*e, x.value, type, shape);
}

SmallVector<Value> Graph::cross(ArrayRef<Tensor> tensors, ArrayRef<Type> types) {
  SmallVector<Value> values;
  for (auto [x, type] : llvm::zip_equal(tensors, types)) {
    values.push_back(crossReal(x.real(), storageOf(type)));
    if (isa<ComplexType>(elementOf(type)))
      values.push_back(crossReal(x.imag(), storageOf(type)));
  }
  return values;
}

/// Each gets a second name, which stays valid when its op is rebuilt to save more values.
Tensors Graph::receive(ValueRange values, ArrayRef<Type> types) {
  llvm::SaveAndRestore<bool> forget(hasFailed, false);
  auto next = values.begin();
  Tensors tensors;
  for (Type type : types) {
    Tensor &x = tensors.emplace_back(alias(wrap(*next++)));
    if (isa<ComplexType>(elementOf(type))) {
      Tensor imaginary = x;
      imaginary.value = *next++;
      x.imaginary = alias(imaginary).value;
    }
    x.element = elementOf(type);
  }
  return tensors;
}

Tensors Graph::branch(const Expr &condition, ArrayRef<Type> types, function_ref<Tensors()> then,
                      function_ref<Tensors()> otherwise) {
  if (!builds()) {
    then();
    otherwise();
    return llvm::map_to_vector<2>(types, [&](Type type) { return blank(type); });
  }
  auto op = scf::IfOp::create(*e, storageTypes(types), e->value(condition), false, false);
  for (auto [region, build] : llvm::zip_equal(op->getRegions(), std::array{then, otherwise})) {
    OpBuilder::InsertionGuard restore(*e);
    e->createBlock(&region);
    scf::YieldOp::create(*e, cross(build(), types));
    hasFailed = false;
  }
  return receive(op.getResults(), types);
}

void Graph::when(const Expr &condition, function_ref<void()> then) {
  if (!condition.isFalse())
    branch(condition, {}, [&] { return then(), Tensors(); }, [] { return Tensors(); });
}

Tensors Graph::loopWhile(ArrayRef<Tensor> initial, ArrayRef<Type> types,
                         function_ref<Expr(ArrayRef<Tensor>)> condition, Step body) {
  if (!builds()) {
    Tensors state = llvm::map_to_vector<2>(types, [&](Type type) { return blank(type); });
    condition(state);
    body(state);
    return state;
  }
  SmallVector<Type> stored = storageTypes(types);
  SmallVector<Location> locations(stored.size(), e->getLoc());
  auto op = scf::WhileOp::create(*e, stored, cross(initial, types));
  ValueRange state = e->createBlock(&op.getBefore(), {}, stored, locations)->getArguments();
  Expr goesOn = condition(receive(state, types));
  scf::ConditionOp::create(*e, e->value(std::exchange(hasFailed, false) ? false : goesOn), state);
  state = e->createBlock(&op.getAfter(), {}, stored, locations)->getArguments();
  scf::YieldOp::create(*e, cross(body(receive(state, types)), types));
  hasFailed = false;
  e->setInsertionPointAfter(op);
  return receive(op.getResults(), types);
}

Tensors Graph::loop(const Expr &from, const Expr &to, ArrayRef<Tensor> initial,
                    ArrayRef<Type> types,
                    function_ref<Tensors(const Expr &, ArrayRef<Tensor>)> body) {
  Tensors state(initial);
  SmallVector<Type> stateTypes(types);
  stateTypes.push_back(typeOf(state.emplace_back(scalar(from))));
  state = loopWhile(
      state, stateTypes, [&](ArrayRef<Tensor> now) { return scalarOf(now.back()) < to; },
      [&](ArrayRef<Tensor> now) {
        Expr counter = scalarOf(now.back());
        Tensors next = body(counter, now.drop_back());
        next.push_back(scalar(counter + 1));
        return next;
      });
  state.pop_back();
  return state;
}

} // namespace piton::nd
