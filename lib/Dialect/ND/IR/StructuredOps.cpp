// Ragged and sparse tensors, as ops on their dense parts.

#include "piton/Dialect/ND/IR/StructuredOps.h"

namespace piton::nd {

static Items mapValues(Expansion &op) {
  const Item &x = op[0];
  if (!op.requireRegions(1, 1, "one") ||
      !op.graph.check(op.op->getNumResults() == 1 && op.yieldedTypes(0).size() == 1,
                      {"must yield one vector, and give one result", ""}))
    return {};
  auto yielded = dyn_cast<RankedTensorType>(op.yieldedTypes(0)[0]);
  if (!op.graph.check(yielded && isTensorType(yielded) && yielded.getRank() == 1,
                      {"must yield a vector", ""}))
    return {};
  Tensor values = op.run(0, Item(Tensor(x)), RankedTensorType::get(ShapedType::kDynamic, x.element),
                         yielded)[0];
  op.graph.requireSame(values.shape, x.shape, "yield as many values as the region takes");
  return {Item(reshape(values, x.shape), x.layout, x.extent)};
}

//===--- Ragged tensors ---===//

static Tensor differences(const Tensor &splits) {
  Expr rows = splits.size(0) - 1;
  Tensor ends = sliceAxis(splits, 0, 1, rows);
  return ends - sliceAxis(splits, 0, 0, rows);
}

static Item withLengths(const Tensor &values, const Tensor &lengths) {
  return {values, concat({values.graph->vector(Expr(0)), cumsum(asI64(lengths), 0)}, 0)};
}

namespace {

/// Where each value of a ragged tensor stands.
struct Places {
  explicit Places(const Item &x)
      : lengths(differences(x.layout)), row(repeatIndices(lengths, x.size(0))) {
    position = x.graph->iota(x.shape, 0);
    column = position - gather(x.layout, row);
  }

  Tensor lengths, row, position, column;
};

} // namespace

Items RaggedFromRowSplitsOp::expand(Expansion &op) {
  Tensor splits = asI64(op[1]);
  StringRef hint = "the splits start at 0, never fall, and end at the number of values";
  op.graph.require(splits.size(0) > 0, "shape", {"has no splits", hint});
  Expr first = scalarOf(sliceAt(splits, 0, 0)),
       last = scalarOf(sliceAt(splits, 0, splits.size(0) - 1));
  op.graph.require(
      (first == 0) & (last == op[0].size(0)), "shape",
      {"has splits from {0} to {1}, for {2} values", hint, {first, last, op[0].size(0)}});
  Tensor falls = differences(maximum(splits, -1)) < 0;
  op.graph.require(!any(falls), "shape", {"has splits that fall", hint});
  return {Item(op[0], splits)};
}

Items RaggedFromRowLengthsOp::expand(Expansion &op) {
  Expr total = totalOf(op[1], "lengths");
  op.graph.require(total == op[0].size(0), "shape",
                   {"has lengths that add up to {0}, for {1} values", "", {total, op[0].size(0)}});
  return {withLengths(op[0], op[1])};
}

Items RaggedFromTensorOp::expand(Expansion &op) {
  const Tensor &x = op[0];
  if (op.size() == 1)
    return {Item(flatten(x), op.graph.iota({x.size(0) + 1}, 0) * x.size(1))};
  op.graph.requireSame(op[1].shape, {x.size(0)}, "give one length for each row");
  Tensor lengths = maximum(minimum(reshape(asI64(op[1]), {x.size(0)}), x.size(1)), 0);
  Tensor kept = nonzero(keepAxes(lengths, 1) > op.graph.iota(x.shape, 1));
  return {withLengths(gather(flatten(x), kept), lengths)};
}

Items RaggedToTensorOp::expand(Expansion &op) {
  Places places(op[0]);
  Shape shape = {places.lengths.size(0), max(rangeOf(places.lengths).second, 0)};
  op.graph.requireShape(shape);
  Tensor base = broadcast(op.filler(1), {countOf(shape)});
  return {reshape(scatter(base, places.row * shape[1] + places.column, op[0], 0, 0, Combiner::Last),
                  shape)};
}

Items RaggedRowOp::expand(Expansion &op) {
  Expr rows = op[0].layout.size(0) - 1, index = scalarOf(op[1]);
  op.graph.require(
      isWithin(index, -rows, rows - 1), "bounds",
      {"asks for row {0} of {1}", "keep it at least {2} and below {1}", {index, rows, -rows}});
  Exprs ends = elementsOf(sliceAxis(op[0].layout, 0, select(index < 0, index + rows, index), 2));
  return {sliceAxis(op[0], 0, ends[0], ends[1] - ends[0])};
}

/// Leaves each row's product in its first place, by a tree that needs no division to differentiate.
static Tensor pairwiseProducts(const Tensor &x, const Places &places) {
  Graph &graph = *x.graph;
  Tensor length = gather(places.lengths, places.row);
  Expr longest = rangeOf(places.lengths).second;
  Tensors state = {x, graph.scalar(1)};
  state = graph.loopWhile(
      state, typesOf(state), [&](ArrayRef<Tensor> now) { return scalarOf(now[1]) < longest; },
      [&](ArrayRef<Tensor> now) {
        const Tensor &distance = now[1];
        Tensor values = reshape(now[0], x.shape), span = distance * 2;
        Tensor isFirst = apply("nd.floormod", {places.column, span}) == 0;
        Tensor takes = isFirst & (places.column + distance < length);
        Tensor partner = gather(values, minimum(places.position + distance, x.size(0) - 1));
        return Tensors{values * select(takes, partner, 1), span};
      });
  return select(places.column == 0, reshape(state[0], x.shape), 0);
}

static Expr finiteLimit(Type element, bool isHighest) {
  if (auto real = dyn_cast<FloatType>(element))
    return APFloat::getLargest(real.getFloatSemantics(), !isHighest).convertToDouble();
  unsigned width = element.getIntOrFloatBitWidth();
  if (element.isUnsignedInteger())
    return isHighest ? llvm::maxUIntN(width) : 0;
  return isHighest ? llvm::maxIntN(width) : llvm::minIntN(width);
}

Items RaggedReduceOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  Type element = op[0].element;
  StringRef kind = op.text("kind");
  if (!graph.check(kind != "mean" || op[0].isFloat(),
                   {"takes the mean of {0}", "cast the values to floats", {element}}))
    return {};
  Places places(op[0]);
  // The core op compares signed numbers.
  Tensor x = element.isUnsignedInteger() ? asI64(op[0]) : widened(op[0]);
  auto byRow = [&](const Tensor &values, const Expr &start, Combiner combiner) {
    return scatter(graph.fill(places.lengths.shape, start, x.element), places.row, values, 0, 0,
                   combiner);
  };
  auto rowSums = [&](const Tensor &values) { return byRow(values, 0, Combiner::Sum); };
  if (kind == "sum" || kind == "mean") {
    Tensor sums = rowSums(x);
    return {cast(kind == "sum" ? sums : sums / cast(places.lengths, x.element), element)};
  }
  if (kind == "prod")
    return {cast(withGradientOf(byRow(x, 1, Combiner::Product),
                                [&] { return rowSums(pairwiseProducts(x, places)); }),
                 element)};
  Expr empty = finiteLimit(element, kind == "min");
  Tensor best = byRow(x, x.isFloat() ? Expr(kind == "min" ? HUGE_VAL : -HUGE_VAL) : empty,
                      combinerNamed(kind));
  best = withGradientOf(best, [&] {
    Tensor wins = x == gather(best, places.row), ties = rowSums(cast(wins, x.element));
    return rowSums(select(wins, x, 0)) / ties;
  });
  return {cast(select(places.lengths == 0, empty, best), element)};
}

//===--- Sparse tensors ---===//

/// The stable order that sorts rows of coordinates.
static Tensor orderOf(const Tensor &rows) {
  return rows.graph->callRuntime("order_rows", rows, rows.shape,
                                 blankLike(rows, {rows.size(0)}))[0];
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
  return {graph.callRuntime(
      "edit_distance", inputs,
      {guess.size(0), truth.size(0), countOf(shape), int64_t{op.flag("normalize")}},
      graph.blank(graph.types().getF32Type(), shape))[0]};
}

void addStructuredOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/StructuredOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/StructuredOps.cpp.inc"
