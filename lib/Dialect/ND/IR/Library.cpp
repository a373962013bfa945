// Functions on `Tensor`s that several ops need, made of core ops.

#include "piton/Dialect/ND/IR/Graph.h"

namespace piton::nd {

Tensor flatten(const Tensor &x) { return reshape(x, {x.count()}); }

Tensor keepAxes(const Tensor &x, ArrayRef<int64_t> axes) {
  Shape shape = x.shape;
  for (int64_t axis : axes)
    shape.insert(shape.begin() + axis, 1);
  return reshape(x, shape);
}

Tensor moveAxis(const Tensor &x, int64_t from, int64_t to) {
  Axes order = allAxes(x.rank());
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return transpose(x, order);
}

Tensor swapLastAxes(const Tensor &x) { return moveAxis(x, x.rank() - 1, x.rank() - 2); }

Tensor sliceAxis(const Tensor &x, int64_t axis, const Expr &start, const Expr &size,
                 const Expr &step) {
  Window window(x.rank());
  Shape shape = x.shape;
  window.starts[axis] = start;
  window.steps[axis] = step;
  shape[axis] = size;
  return slice(x, window, shape);
}

Tensor sliceAt(const Tensor &x, int64_t axis, const Expr &index) {
  Shape shape = x.shape;
  shape.erase(shape.begin() + axis);
  return reshape(sliceAxis(x, axis, index, 1), shape);
}

Tensor concat(ArrayRef<Tensor> xs, int64_t axis) {
  if (xs.size() == 1)
    return xs.front();
  Shape shape = xs.front().shape;
  shape[axis] = 0;
  std::optional<Exprs> known = axis == 0 ? std::optional(Exprs()) : std::nullopt;
  for (const Tensor &x : xs) {
    shape[axis] = shape[axis] + x.size(axis);
    if (std::optional<Exprs> more = known ? knownElements(x) : std::nullopt)
      known->append(*more);
    else
      known.reset();
  }
  Tensor whole = blankLike(xs.front(), shape);
  if (known)
    return fromElements(whole, *known);
  // Written one by one, a few columns would each be a scatter. As a choice, they are woven in
  // registers.
  if (axis > 0 && axis == whole.rank() - 1 && xs.size() <= 4 &&
      llvm::all_of(xs, [](const Tensor &x) { return x.size(-1).is(1); })) {
    Tensor column = whole.graph->iota(shape, axis, whole.graph->types().getI32Type());
    auto spread = [&](const Tensor &x) { return broadcast(reshape(x, xs[0].shape), shape); };
    whole = spread(xs[0]);
    for (auto [position, x] : llvm::drop_begin(llvm::enumerate(xs)))
      whole = select(column == position, spread(x), whole);
    return whole;
  }
  Window window(shape.size());
  for (const Tensor &x : xs) {
    whole = update(whole, x, window, Combiner::Last);
    window.starts[axis] = window.starts[axis] + x.size(axis);
  }
  return whole;
}

Tensor unbroadcast(const Tensor &x, const Shape &shape, ArrayRef<int64_t> stretched) {
  int64_t added = x.rank() - std::ssize(shape);
  Shape split(ArrayRef(x.shape).take_front(added));
  Axes summed = allAxes(added);
  for (auto [axis, size] : llvm::enumerate(shape)) {
    const Expr &full = x.shape[added + axis];
    if (!llvm::is_contained(stretched, static_cast<int64_t>(axis))) {
      split.push_back(full);
      continue;
    }
    // A size that is not 1 after all has one copy.
    summed.push_back(std::ssize(split));
    split.append({select(size == 1, full, 1), size});
  }
  return reshape(sum(reshape(x, split), summed), shape);
}

/// Of a tensor of signless integers.
static Exprs extractAll(const Tensor &x) {
  if (std::optional<Exprs> known = knownElements(x))
    return *known;
  Exprs elements(*x.count().constant());
  if (!x.graph->builds())
    return elements;
  Emitter &e = x.graph->emitter();
  Value source = x.rank() == 0 ? x.value : flatten(x).value;
  for (auto [position, element] : llvm::enumerate(elements))
    element = e.make<tensor::ExtractOp>(source, x.rank() == 0 ? ValueRange() : e.index(position));
  return elements;
}

Exprs elementsOf(const Tensor &x) {
  return llvm::map_to_vector<4>(extractAll(x.element.isUnsignedInteger() ? asI64(x) : x),
                                [](const Expr &element) { return element.toInt(64); });
}

Expr any(const Tensor &x) {
  return extractAll(reduce(x, allAxes(x.rank()), Combiner::Max)).front();
}

std::pair<Expr, Expr> rangeOf(const Tensor &x) {
  Tensor least = reduce(x, allAxes(x.rank()), Combiner::Min);
  Tensor greatest = reduce(x, allAxes(x.rank()), Combiner::Max);
  Expr first = scalarOf(least);
  return {first, scalarOf(greatest)};
}

Tensor coordinates(const Tensor &positions, const Shape &shape) {
  Tensors columns(shape.size());
  Tensor rest = keepAxes(positions, 1);
  for (size_t axis = shape.size() - 1; axis > 0; --axis) {
    Tensor above = rest / shape[axis];
    columns[axis] = rest - above * shape[axis];
    rest = above;
  }
  columns[0] = rest;
  return concat(columns, 1);
}

Tensor positions(const Tensor &coordinates, ArrayRef<Expr> shape) {
  Tensor wide = asI64(coordinates);
  Tensor position = wide.graph->fill(Shape(ArrayRef(wide.shape).drop_back()), 0, wide.element);
  for (auto [axis, size] : llvm::enumerate(shape))
    position = position * size + sliceAt(wide, wide.rank() - 1, axis);
  return position;
}

Tensor repeatIndices(const Tensor &counts, const Expr &total) {
  Tensor wide = asI64(counts);
  return wide.graph->compute("repeat_indices", wide, wide.count(), blankLike(wide, {total}))[0];
}

} // namespace piton::nd
