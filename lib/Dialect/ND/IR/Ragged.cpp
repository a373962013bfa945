// Ragged tensors, as ops on their dense parts.

#include "piton/Dialect/ND/IR/StructuredOps.h"

namespace piton::nd {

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

Items RaggedRowLengthsOp::expand(Expansion &op) { return {differences(op[0].layout)}; }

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
                      kind == "min" ? Combiner::Min : Combiner::Max);
  best = withGradientOf(best, [&] {
    Tensor wins = x == gather(best, places.row), ties = rowSums(cast(wins, x.element));
    return rowSums(select(wins, x, 0)) / ties;
  });
  return {cast(select(places.lengths == 0, empty, best), element)};
}

} // namespace piton::nd
