// The core ops, and the functions that build them.

#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace piton::nd {

Expr countOf(ArrayRef<Expr> shape) {
  Expr count = 1;
  for (const Expr &size : shape)
    count = count.is(0) || size.is(0) ? 0 : count * size;
  return count;
}

Expr Tensor::count() const { return countOf(shape); }

Axes literals(ArrayRef<Expr> numbers) {
  return llvm::map_to_vector(numbers, [](const Expr &number) { return *number.constant(); });
}

Axes allAxes(int64_t rank) { return llvm::to_vector(llvm::seq(rank)); }

Shape joined(ArrayRef<Expr> a, ArrayRef<Expr> b, ArrayRef<Expr> c) {
  return llvm::to_vector<4>(llvm::concat<const Expr>(a, b, c));
}

Window Window::of(ArrayRef<Expr> numbers) {
  Window window(numbers.size() / 2);
  window.starts = Exprs(numbers.take_front(numbers.size() / 2));
  window.steps = Exprs(numbers.drop_front(numbers.size() / 2));
  return window;
}

static constexpr std::array<StringLiteral, 5> kCombinerNames = {"sum", "prod", "max", "min",
                                                                "last"};

StringRef nameOf(Combiner combiner) { return kCombinerNames[static_cast<size_t>(combiner)]; }

Combiner combinerNamed(StringRef name) {
  return static_cast<Combiner>(llvm::find(kCombinerNames, name) - kCombinerNames.begin());
}

Tensor blankLike(const Tensor &x, const Shape &shape) { return x.graph->blank(x.element, shape); }

Tensor zerosLike(const Tensor &x) {
  if (auto stack = dyn_cast<StackType>(x.element))
    return x.graph->emptyStack(stack.getEntryType());
  return x.graph->fill(x.shape, 0, x.element);
}

/// An op on `x`, or on each of its parts, that keeps the element type.
static Tensor linear(StringRef name, const Tensor &x, ArrayRef<Expr> numbers, const Shape &shape,
                     StringRef kind = "") {
  return onParts(x, [&](const Tensor &part) {
    return x.graph->create(name, part, numbers, blankLike(part, shape), kind)[0];
  });
}

static bool areSame(ArrayRef<Expr> a, ArrayRef<Expr> b) {
  return llvm::equal(a, b, [](const Expr &x, const Expr &y) { return x.isSameAs(y); });
}

Tensor alias(const Tensor &x) { return linear("alias", x, {}, x.shape); }

Tensor reshape(const Tensor &x, const Shape &shape) {
  if (areSame(x.shape, shape))
    return x;
  if (std::optional<Exprs> known = knownElements(x); known && countOf(shape).isSameAs(x.count()))
    return fromElements(blankLike(x, shape), *known);
  return linear("reshape", x, {}, shape);
}

Tensor broadcast(const Tensor &x, const Shape &shape) {
  Exprs stretched;
  Shape known = x.shape;
  for (int64_t axis : llvm::seq(x.rank())) {
    const Expr &size = x.shape[axis], &wanted = shape.end()[axis - x.rank()];
    if (wanted.is(1))
      known[axis] = 1;
    else if (!size.isSameAs(wanted))
      stretched.push_back(axis);
  }
  if (stretched.empty() && x.shape.size() == shape.size())
    return reshape(x, shape);
  return linear("broadcast", reshape(x, known), stretched, shape);
}

Tensor transpose(const Tensor &x, ArrayRef<int64_t> order) {
  if (isIdentityPermutation(order))
    return x;
  return linear("transpose", x, Exprs(order.begin(), order.end()),
                llvm::map_to_vector<4>(order, [&](int64_t axis) { return x.shape[axis]; }));
}

Tensor slice(const Tensor &x, const Window &window, const Shape &shape) {
  Exprs numbers = joined(window.starts, window.steps);
  Window whole(shape.size());
  if (areSame(numbers, joined(whole.starts, whole.steps)) && areSame(shape, x.shape))
    return x;
  std::optional<Exprs> known = x.rank() == 1 ? knownElements(x) : std::nullopt;
  if (!known || !(numbers[0] + numbers[1] + shape[0]).isLiteral())
    return linear("slice", x, numbers, shape);
  Exprs taken;
  for (int64_t position : llvm::seq(*shape[0].constant()))
    taken.push_back((*known)[*(numbers[0] + numbers[1] * position).constant()]);
  return fromElements(blankLike(x, shape), taken);
}

/// Gives each part of `inputs[0]` to an op that works on that part of `base`, unless it is blank.
static Tensor inPlace(StringRef name, const Tensor &base, ArrayRef<Tensor> inputs,
                      ArrayRef<Expr> numbers, Combiner combiner) {
  return onParts(base, inputs[0], [&](const Tensor &start, const Tensor &part) {
    Tensors operands(inputs);
    operands[0] = part;
    if (start.value)
      operands.push_back(start);
    return base.graph->create(name, operands, numbers, start, nameOf(combiner))[0];
  });
}

Tensor update(const Tensor &base, const Tensor &part, const Window &window, Combiner combiner) {
  if (!base.value && combiner == Combiner::Sum)
    return update(zerosLike(base), part, window, Combiner::Last);
  return inPlace("update", base, part, joined(window.starts, window.steps), combiner);
}

Tensor gather(const Tensor &x, const Tensor &indices, int64_t axis, int64_t batchAxes) {
  ArrayRef<Expr> sizes = x.shape;
  Shape shape = joined(sizes.take_front(axis), ArrayRef(indices.shape).drop_front(batchAxes),
                       sizes.drop_front(axis + 1));
  std::optional<Exprs> known = x.rank() == 1 ? knownElements(x) : std::nullopt;
  if (known && indices.rank() == 0 && knownElements(indices))
    if (Expr index = scalarOf(indices); isWithin(index, 0, x.count() - 1).isTrue())
      return fromElements(blankLike(x, {}), (*known)[*index.constant()]);
  return onParts(x, [&](const Tensor &part) {
    return x.graph->create("gather", {part, indices}, {axis, batchAxes}, blankLike(part, shape))[0];
  });
}

Tensor scatter(const Tensor &base, const Tensor &indices, const Tensor &slices, int64_t axis,
               int64_t batchAxes, Combiner combiner) {
  if (combiner == Combiner::Last || !isa<Float16Type, BFloat16Type>(base.element))
    return inPlace("scatter", base, {slices, indices}, {axis, batchAxes}, combiner);
  Tensor wide = widened(slices);
  return cast(scatter(base.value ? widened(base) : blankLike(wide, base.shape), indices, wide, axis,
                      batchAxes, combiner),
              base.element);
}

Tensor nonzero(const Tensor &x) {
  Builder types = x.graph->types();
  return x.graph->create("nonzero", flatten(cast(x, types.getI1Type())), {},
                         x.graph->blank(types.getI64Type(), {Expr()}))[0];
}

Tensor reduce(const Tensor &x, ArrayRef<int64_t> axes, Combiner combiner) {
  if (axes.empty())
    return x;
  Shape shape;
  for (int64_t axis : llvm::seq(x.rank()))
    if (!llvm::is_contained(axes, axis))
      shape.push_back(x.shape[axis]);
  std::optional<Exprs> known =
      shape.empty() && !x.element.isInteger(1) ? knownElements(x) : std::nullopt;
  if (!known || known->empty())
    return cast(
        linear("reduce", widened(x), Exprs(axes.begin(), axes.end()), shape, nameOf(combiner)),
        x.element);
  Expr total = known->front();
  for (const Expr &next : llvm::drop_begin(*known)) {
    if (combiner == Combiner::Sum || combiner == Combiner::Product)
      total = combiner == Combiner::Sum ? total + next : total * next;
    else
      total = combiner == Combiner::Max ? max(total, next) : min(total, next);
  }
  return fromElements(blankLike(x, {}), total);
}

Tensor cumsum(const Tensor &x, int64_t axis, bool exclusive, bool reverse) {
  return cast(linear("cumsum", widened(x), {axis, int64_t{exclusive}, int64_t{reverse}}, x.shape),
              x.element);
}

Tensor matmul(const Tensor &a, const Tensor &b) {
  Shape shape = joined(ArrayRef(a.shape).drop_back(), b.size(-1));
  return cast(onProducts(widened(a), widened(b),
                         [&](const Tensor &x, const Tensor &y) {
                           return a.graph->create("matmul", {x, y}, {}, blankLike(x, shape))[0];
                         }),
              a.element);
}

Tensor push(const Tensor &stack, const Tensor &entry) {
  return stack.graph->create("push", {stack, entry}, {}, stack)[0];
}

std::pair<Tensor, Tensor> pop(const Tensor &stack) {
  Tensor entry = stack.graph->blank(llvm::cast<StackType>(stack.element).getEntryType());
  Tensors results = stack.graph->create("pop", stack, {}, {stack, entry});
  return {results[0], results[1]};
}

static bool mayHaveGradient(const Tensor &x) {
  return x.graph->isRecording && (x.isFloat() || x.isComplex());
}

Tensor withGradientOf(const Tensor &x, function_ref<Tensor()> surrogate) {
  if (!mayHaveGradient(x))
    return x;
  return x.graph->create("route", {x, reshape(surrogate(), x.shape)}, {}, x)[0];
}

Tensor stopGradient(const Tensor &x) {
  return mayHaveGradient(x) ? linear("route", x, {}, x.shape) : x;
}

Tensor refuseGradient(const Tensor &x, ArrayRef<Tensor> inputs) {
  if (!mayHaveGradient(x))
    return x;
  return onParts(x, [&](const Tensor &part) {
    Tensors operands = {part};
    for (const Tensor &input : inputs) {
      operands.push_back(input.real());
      if (input.isComplex())
        operands.push_back(input.imag());
    }
    return x.graph->create("route", operands, {}, part, "refuse")[0];
  });
}

void addCoreOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/CoreOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/CoreOps.cpp.inc"
