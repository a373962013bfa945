// The functions on `Tensor`s that each build one op of decomposed code, unless they can fold it.

#include "piton/Dialect/ND/IR/CoreOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace piton::nd {

Expr Tensor::count() const { return countOf(shape); }

Axes allAxes(int64_t rank) { return llvm::to_vector(llvm::seq(rank)); }

Shape joined(ArrayRef<Expr> a, ArrayRef<Expr> b, ArrayRef<Expr> c) {
  return llvm::to_vector<4>(llvm::concat<const Expr>(a, b, c));
}

static vector::CombiningKind kindOf(Combiner combiner, Type element) {
  using enum vector::CombiningKind;
  if (element.isInteger(1))
    return combiner == Combiner::Sum || combiner == Combiner::Max ? OR : AND;
  if (combiner == Combiner::Sum || combiner == Combiner::Product)
    return combiner == Combiner::Sum ? ADD : MUL;
  bool isMax = combiner == Combiner::Max;
  if (isa<FloatType>(element))
    return isMax ? MAXIMUMF : MINIMUMF;
  if (element.isUnsignedInteger())
    return isMax ? MAXUI : MINUI;
  return isMax ? MAXSI : MINSI;
}

Tensor blankLike(const Tensor &x, const Shape &shape) { return x.graph->blank(x.element, shape); }

Tensor zerosLike(const Tensor &x) {
  if (auto stack = dyn_cast<StackType>(x.element))
    return x.graph->emptyStack(stack.getEntryType());
  return x.graph->fill(x.shape, 0, x.element);
}

/// An op on `x`, or on each of its parts, that keeps the element type.
template <typename Op, typename... Arguments>
static Tensor linear(const Tensor &x, const Shape &shape, const Arguments &...arguments) {
  return onParts(x, [&](const Tensor &part) {
    return x.graph->create<Op>(blankLike(part, shape), part, arguments...)[0];
  });
}

Tensor alias(const Tensor &x) { return linear<CoreAliasOp>(x, x.shape); }

Tensor reshape(const Tensor &x, const Shape &shape) {
  if (areSame(x.shape, shape))
    return x;
  if (std::optional<Exprs> known = knownElements(x); known && countOf(shape).isSameAs(x.count()))
    return fromElements(blankLike(x, shape), *known);
  if (x.value && (countOf(shape) != x.count()).isTrue())
    return standIn(blankLike(x, shape), x);
  return linear<TensorReshapeOp>(x, shape);
}

Tensor broadcast(const Tensor &x, const Shape &shape) {
  Axes stretched;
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
  return linear<CoreBroadcastOp>(reshape(x, known), shape, stretched);
}

Tensor transpose(const Tensor &x, ArrayRef<int64_t> order) {
  if (isIdentityPermutation(order))
    return x;
  return linear<CoreTransposeOp>(
      x, llvm::map_to_vector<4>(order, [&](int64_t axis) { return x.shape[axis]; }), order);
}

Tensor slice(const Tensor &x, const Window &window, const Shape &shape) {
  Exprs numbers = joined(window.starts, window.steps);
  Window whole(shape.size());
  if (areSame(numbers, joined(whole.starts, whole.steps)) && areSame(shape, x.shape))
    return x;
  std::optional<Exprs> known = x.rank() == 1 ? knownElements(x) : std::nullopt;
  if (!known || !(numbers[0] + numbers[1] + shape[0]).isLiteral())
    return linear<CoreSliceOp>(x, shape, window.starts, window.steps);
  Exprs taken;
  for (int64_t position : llvm::seq(*shape[0].constant()))
    taken.push_back((*known)[*(numbers[0] + numbers[1] * position).constant()]);
  return fromElements(blankLike(x, shape), taken);
}

Tensor update(const Tensor &base, const Tensor &part, const Window &window, Combiner combiner) {
  if (!base.value && combiner == Combiner::Sum)
    return update(zerosLike(base), part, window, Combiner::Last);
  return onParts(base, part, [&](const Tensor &start, const Tensor &written) {
    return base.graph->create<CoreUpdateOp>(start, written, start, window.starts, window.steps,
                                            combiner == Combiner::Sum)[0];
  });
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
    return x.graph->create<CoreGatherOp>(blankLike(part, shape), part, indices, axis, batchAxes)[0];
  });
}

Tensor scatter(const Tensor &base, const Tensor &indices, const Tensor &slices, int64_t axis,
               int64_t batchAxes, Combiner combiner) {
  if (combiner == Combiner::Last || !isa<Float16Type, BFloat16Type>(base.element))
    return onParts(base, slices, [&](const Tensor &start, const Tensor &part) {
      auto kind = combiner == Combiner::Last
                      ? nullptr
                      : vector::CombiningKindAttr::get(part.element.getContext(),
                                                       kindOf(combiner, part.element));
      return base.graph->create<TensorScatterOp>(start, part, indices, start, axis, batchAxes,
                                                 kind)[0];
    });
  Tensor wide = widened(slices);
  return cast(scatter(base.value ? widened(base) : blankLike(wide, base.shape), indices, wide, axis,
                      batchAxes, combiner),
              base.element);
}

Tensor nonzero(const Tensor &x) {
  constexpr int64_t kPiece = 16384;
  Graph &graph = *x.graph;
  Type word = graph.types().getI64Type();
  Tensor mask = flatten(cast(x, graph.types().getI1Type()));
  Expr pieces = ceilDiv(mask.count(), kPiece);
  Tensor counts = graph.create<CountTrueOp>(graph.blank(word, {pieces + 1}), mask, kPiece)[0];
  if (!graph.builds())
    return graph.blank(word, {Expr()});
  Expr total = graph.emitter().make<tensor::ExtractOp>(counts.value, graph.emitter().index(pieces));
  return graph.create<NonzeroOp>(graph.blank(word, {total}), mask, counts, kPiece)[0];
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
  auto reducePart = [&](const Tensor &part) {
    return x.graph->create<CoreReduceOp>(blankLike(part, shape), kindOf(combiner, part.element),
                                         part, axes)[0];
  };
  if (!known || known->empty())
    return cast(onParts(widened(x), reducePart), x.element);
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
  return cast(linear<RunningSumOp>(widened(x), x.shape, axis, exclusive, reverse), x.element);
}

Tensor matmul(const Tensor &a, const Tensor &b) {
  Shape shape = joined(ArrayRef(a.shape).drop_back(), b.size(-1));
  return cast(onProducts(widened(a), widened(b),
                         [&](const Tensor &x, const Tensor &y) {
                           return a.graph->create<CoreMatmulOp>(blankLike(x, shape), x, y)[0];
                         }),
              a.element);
}

Tensor push(const Tensor &stack, const Tensor &entry) {
  Tensor pushed = entry;
  if (stack.graph->builds())
    pushed.value =
        stack.graph->cross(entry, llvm::cast<StackType>(stack.element).getEntryType())[0];
  return stack.graph->create<PushOp>(stack, stack, pushed)[0];
}

std::pair<Tensor, Tensor> pop(const Tensor &stack) {
  Tensor entry = stack.graph->blank(llvm::cast<StackType>(stack.element).getEntryType());
  Tensors results = stack.graph->create<PopOp>({stack, entry}, stack);
  return {results[0], results[1]};
}

Tensor route(const Tensor &x, ArrayRef<Tensor> targets) {
  return x.graph->create<CoreRouteOp>(x, x, Tensors(targets), /*zero=*/false, /*refuse=*/false)[0];
}

Tensor standIn(const Tensor &like, ArrayRef<Tensor> inputs) {
  Tensors targets;
  for (const Tensor &input : inputs)
    if (input.value)
      targets.push_back(input.real());
  return onParts(zerosLike(like), [&](const Tensor &zeros) {
    return like.graph->create<CoreRouteOp>(zeros, zeros, targets, /*zero=*/true,
                                           /*refuse=*/false)[0];
  });
}

static bool mayHaveGradient(const Tensor &x) {
  return x.graph->isRecording && (x.isFloat() || x.isComplex());
}

Tensor withGradientOf(const Tensor &x, function_ref<Tensor()> surrogate) {
  if (!mayHaveGradient(x))
    return x;
  return route(x, reshape(surrogate(), x.shape));
}

Tensor stopGradient(const Tensor &x) {
  return mayHaveGradient(x) ? onParts(x, [](const Tensor &part) { return route(part, {}); }) : x;
}

Tensor refuseGradient(const Tensor &x, ArrayRef<Tensor> inputs) {
  if (!mayHaveGradient(x))
    return x;
  return onParts(x, [&](const Tensor &part) {
    Tensors operands;
    for (const Tensor &input : inputs) {
      operands.push_back(input.real());
      if (input.isComplex())
        operands.push_back(input.imag());
    }
    return x.graph->create<CoreRouteOp>(part, part, operands, /*zero=*/true, /*refuse=*/true)[0];
  });
}

} // namespace piton::nd
