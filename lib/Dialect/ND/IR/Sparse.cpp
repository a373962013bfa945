// Sparse tensors, as ops on their dense parts.

#include "piton/Dialect/ND/IR/StructuredOps.h"

namespace piton::nd {

/// The stable order that sorts rows of coordinates.
static Tensor orderOf(const Tensor &rows) {
  return rows.graph->compute("order_rows", rows, rows.shape, blankLike(rows, {rows.size(0)}))[0];
}

/// Whether each sorted row differs from the one before it.
static Tensor areNew(const Tensor &rows) {
  Tensor place = rows.graph->iota({rows.size(0)}, 0);
  Tensor differs = reduce(rows != gather(rows, maximum(place - 1, 0)), 1, Combiner::Max);
  return differs | (place == 0);
}

Items SparseFromPartsOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  Shape extent = elementsOf(op[2]);
  if (!graph.check(!extent.empty(), {"has an empty shape", "a sparse tensor has rank 1 or more"}))
    return {};
  for (const Expr &size : extent)
    graph.require(size >= 0, "shape", {"has the shape {0}", "use sizes of at least 0", {extent}});
  Shape shape = {op[1].size(0), extent.size()};
  graph.requireSame(op[0].shape, shape, "give one row of coordinates for each value");
  Tensor rows = reshape(asI64(op[0]), shape);
  requireCoordinates(rows, extent);
  Tensor order = orderOf(rows), sorted = gather(rows, order);
  graph.require(!any(~areNew(sorted)), "bounds",
                {"has the same coordinates twice", "add such values up first"});
  return {Item(gather(op[1], order), sorted, extent)};
}

Items SparseFromDenseOp::expand(Expansion &op) {
  Tensor stored = nonzero(op[0]), values = gather(flatten(op[0]), stored);
  return {Item(values, coordinates(stored, op[0].shape), op[0].shape)};
}

/// Combines a sparse tensor's values into a dense tensor of its shape.
static Tensor scatterInto(const Tensor &dense, const Item &x, Combiner combiner) {
  Tensor flat = flatten(dense);
  return reshape(scatter(flat, positions(x.layout, x.extent), x, 0, 0, combiner), dense.shape);
}

Items SparseToDenseOp::expand(Expansion &op) {
  op.graph.requireShape(op[0].extent);
  return {scatterInto(broadcast(op.filler(1), op[0].extent), op[0], Combiner::Last)};
}

Items SparseAddOp::expand(Expansion &op) {
  const Item &a = op[0], &b = op[1];
  Shape extent =
      op.graph.requireSame(a.extent, b.layout ? b.extent : b.shape, "nothing broadcasts");
  if (op.graph.hasFailed)
    return {};
  if (!b.layout)
    return {scatterInto(reshape(b, extent), a, Combiner::Sum)};
  Tensor rows = concat({a.layout, b.layout}, 0), order = orderOf(rows),
         sorted = gather(rows, order);
  Tensor isNew = areNew(sorted), firsts = nonzero(isNew), entry = cumsum(asI64(isNew), 0) - 1;
  Tensor values = gather(reshape(concat({Tensor(a), Tensor(b)}, 0), order.shape), order);
  Tensor sums = scatter(blankLike(a, firsts.shape), entry, values, 0, 0, Combiner::Sum);
  return {Item(sums, gather(sorted, firsts), extent)};
}

Items SparseReduceSumOp::expand(Expansion &op) {
  const Item &x = op[0];
  Axes axes = op.reducedAxes(std::ssize(x.extent));
  Shape shape;
  Tensor position = op.graph.fill(x.shape, 0, x.layout.element);
  for (auto [axis, size] : llvm::enumerate(x.extent))
    if (!llvm::is_contained(axes, static_cast<int64_t>(axis)))
      position = position * shape.emplace_back(size) + reshape(sliceAt(x.layout, 1, axis), x.shape);
  op.graph.requireShape(shape);
  Tensor sums =
      shape.empty()
          ? sum(x, 0)
          : reshape(scatter(blankLike(x, {countOf(shape)}), position, x, 0, 0, Combiner::Sum),
                    shape);
  return {op.flag("keepdims") ? keepAxes(sums, axes) : sums};
}

Items SparseDenseMatmulOp::expand(Expansion &op) {
  const Item &a = op[0];
  int64_t inner = op.flag("adjoint_a") ? 0 : 1, outer = 1 - inner;
  Tensor b = widened(op.flag("adjoint_b") ? swapLastAxes(op[1]) : Tensor(op[1]));
  op.graph.require(a.extent[inner] == b.size(0), "shape",
                   {"multiplies the shapes {0} and {1}, whose inner sizes {2} and {3} differ",
                    "",
                    {a.extent, op[1].shape, a.extent[inner], b.size(0)}});
  Shape shape = {a.extent[outer], b.size(1)};
  op.graph.requireShape(shape);
  Tensor rows = gather(b, reshape(sliceAt(a.layout, 1, inner), a.shape));
  Tensor terms = rows * keepAxes(widened(a), 1);
  return {
      cast(scatter(blankLike(b, shape), sliceAt(a.layout, 1, outer), terms, 0, 0, Combiner::Sum),
           a.element)};
}

Items EditDistanceOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  const Item &guess = op[0], &truth = op[1];
  if (!graph.check(
          guess.extent.size() == truth.extent.size(),
          {"has the shapes {0} and {1}, whose ranks differ", "", {guess.extent, truth.extent}}))
    return {};
  Shape shape;
  for (auto [a, b] : llvm::zip(ArrayRef(guess.extent).drop_back(), truth.extent))
    shape.push_back(max(a, b));
  graph.requireShape(shape);
  Tensors inputs;
  for (const Item &x : op.operands)
    inputs.append({positions(x.layout, shape), isa<StringType>(x.element) ? Tensor(x) : asI64(x)});
  return {
      graph.compute("edit_distance", inputs,
                    {guess.size(0), truth.size(0), countOf(shape), int64_t{op.flag("normalize")}},
                    graph.blank(graph.types().getF32Type(), shape))[0]};
}

} // namespace piton::nd
