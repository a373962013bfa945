// The ops that pick elements: by ranges, by indices and by masks.

#include "piton/Dialect/ND/IR/ArrayOps.h"

#include "llvm/ADT/StringExtras.h"

namespace piton::nd {

Items SliceOp::expand(Expansion &op) {
  const Tensor &x = op[0];
  Window window(x.rank());
  window.starts = op.entries(1, "begin", x.rank());
  Exprs asked = op.entries(2, "size", x.rank());
  Shape shape, written(x.rank());
  op.assumeWritten(0, written);
  for (auto [axis, start, size] : llvm::enumerate(window.starts, asked)) {
    op.graph.check(!(written[axis] > x.shape[axis]).isTrue() || op.graph.builds(),
                   {"cannot take the shape {0} from {1}, which is smaller on axis {2}",
                    "",
                    {written, x.shape, axis}});
    Expr rest = x.shape[axis] - start;
    op.graph.require(isWithin(start, 0, x.shape[axis]) & isWithin(size, -1, rest), "bounds",
                     {"takes {0} at {1} from the shape {2}, and so leaves it on axis {3}",
                      "keep begin + size within the shape; a size of -1 takes the rest",
                      {asked, window.starts, x.shape, axis}});
    shape.push_back(select(size == -1, rest, size));
  }
  return {slice(x, window, shape)};
}

namespace {

/// Reads an `index` string item by item, into a window of the operand.
class PythonIndex {
public:
  explicit PythonIndex(Expansion &op) : op(op), x(op[0]), window(x.rank()), sizes(x.shape) {}

  Tensor apply() {
    SmallVector<StringRef> items;
    if (StringRef text = op.text("index").trim(); !text.empty())
      for (StringRef item : llvm::split(text.ends_with(",") ? text.drop_back() : text, ','))
        items.push_back(item.trim());
    int64_t ellipses = llvm::count(items, "...");
    int64_t named = std::ssize(items) - ellipses - llvm::count(items, "None");
    size_t marks = op.text("index").count('?');
    if (!op.graph.check(ellipses <= 1, {"has more than one '...' in its index", ""}) ||
        !op.graph.check(named <= x.rank(),
                        {"indexes {0} axes of the shape {1}", "", {named, x.shape}}) ||
        !op.graph.check(marks + 1 == op.size(),
                        {"has {0} '?' in its index, but {1} operand(s) after x",
                         "give one scalar for each '?'",
                         {marks, op.size() - 1}}))
      return x;
    if (ellipses == 0)
      items.push_back("...");
    for (StringRef item : items) {
      if (item == "None")
        shape.push_back(1);
      else if (item == "...")
        for (int64_t end = axis + x.rank() - named; axis < end; ++axis)
          shape.push_back(sizes[axis]);
      else if (item.contains(':'))
        takeRange(item);
      else
        takeOne(item);
    }
    return reshape(slice(x, window, sizes), shape);
  }

private:
  std::optional<Expr> number(StringRef text, StringRef item, bool mayBeEmpty) {
    text = text.trim();
    if (text == "?")
      return scalarOf(op[nextOperand++]);
    if (mayBeEmpty && text.empty())
      return std::nullopt;
    int64_t value = 1;
    op.graph.check(!text.drop_front(text.starts_with("+") ? 1 : 0).getAsInteger(10, value),
                   {"has '{0}' in its index",
                    "write an integer, '?', 'start:stop:step', '...' or 'None'",
                    {item}});
    return value;
  }

  void takeOne(StringRef item) {
    Expr index = *number(item, item, false), size = std::exchange(sizes[axis], 1);
    op.graph.require(isWithin(index, -size, size - 1), "bounds",
                     {"has the index {0} on axis {1} of the shape {2}",
                      "keep it at least {3} and below {4}",
                      {index, axis, x.shape, -size, size}});
    window.starts[axis++] = select(index < 0, index + size, index);
  }

  void takeRange(StringRef item) {
    auto [first, rest] = item.split(':');
    std::optional<Expr> start = number(first, item, true),
                        stop = number(rest.split(':').first, item, true);
    Expr given = number(rest.split(':').second, item, true).value_or(1), size = sizes[axis];

    op.graph.require(given != 0, "parameter",
                     {"has a step of 0 on axis {0}", "use any other step", {axis}});
    Expr step = max(min(given, kMaxElements), -kMaxElements), isForward = step > 0;
    Expr low = select(isForward, 0, -1), high = size + low;
    auto place = [&](const Expr &index) {
      return select(index < 0, max(index + size, low), min(index, high));
    };
    Expr from = start ? place(*start) : select(isForward, low, high);
    Expr to = stop ? place(*stop) : select(isForward, high, low);
    bool isWhole = !start && !stop && (step.is(1) || step.is(-1));
    if (!isWhole)
      sizes[axis] =
          ceilDiv(max(select(isForward, to - from, from - to), 0), max(max(step, -step), 1));
    window.starts[axis] = from;
    window.steps[axis] = step;
    shape.push_back(sizes[axis++]);
  }

  Expansion &op;
  const Tensor &x;
  Window window;
  Shape sizes, shape;
  int64_t axis = 0;
  size_t nextOperand = 1;
};

} // namespace

Items StridedSliceOp::expand(Expansion &op) { return {PythonIndex(op).apply()}; }

//===--- Indices and masks ---===//

/// Checks `batch_dims`, and that x and the indices agree on those axes.
static bool requireBatch(Expansion &op, int64_t axes, int64_t most) {
  if (!op.graph.check(axes >= 0 && axes <= most,
                      {"has batch_dims = {0}", "use 0 to {1}", {op.integer("batch_dims"), most}}))
    return false;
  for (int64_t axis : llvm::seq(axes))
    op.graph.require(op[0].size(axis) == op[1].size(axis), "shape",
                     {"has the shapes {0} and {1}, which differ on the batch axis {2}",
                      "",
                      {op[0].shape, op[1].shape, axis}});
  return true;
}

Items GatherOp::expand(Expansion &op) {
  int64_t batch = op.integer("batch_dims");
  batch += batch < 0 ? op[1].rank() : 0;
  int64_t axis = op.has("axis") ? op.axis(op[0].rank()) : batch;
  if (!requireBatch(op, batch,
                    std::min({op[1].rank(), op[0].rank() - 1, std::max<int64_t>(axis, 0)})))
    return {};
  requireIndices(op[1], op[0].size(axis));
  return {gather(op[0], op[1], axis, batch)};
}

/// Merges the axes that rows of coordinates address, and gives the rows as indices into that axis.
static std::optional<Tensor> mergeAxes(const Tensor &coordinates, Shape &shape, int64_t first) {
  int64_t depth = coordinates.size(-1).constant().value_or(-1), most = std::ssize(shape) - first;
  if (!coordinates.graph->check(depth >= 0 && depth <= most,
                                {"has indices of the shape {0} for the shape {1}",
                                 "their last size must be static, and at most {2}",
                                 {coordinates.shape, shape, most}}))
    return std::nullopt;
  Shape addressed(shape.begin() + first, shape.begin() + first + depth);
  shape = joined(ArrayRef(shape).take_front(first), countOf(addressed),
                 ArrayRef(shape).drop_front(first + depth));
  requireCoordinates(coordinates, addressed);
  return positions(coordinates, addressed);
}

Items GatherNdOp::expand(Expansion &op) {
  int64_t batch = op.integer("batch_dims");
  if (!requireBatch(op, batch, std::min(op[0].rank(), op[1].rank() - 1)))
    return {};
  Shape merged = op[0].shape;
  std::optional<Tensor> indices = mergeAxes(op[1], merged, batch);
  return indices ? Items{gather(reshape(op[0], merged), *indices, batch, batch)} : Items();
}

Items ScatterNdOp::expand(Expansion &op) {
  Shape shape = op.shape(2), merged = shape;
  std::optional<Tensor> indices = mergeAxes(op[0], merged, 0);
  if (!indices)
    return {};
  op.graph.requireSame(op[1].shape, joined(indices->shape, ArrayRef(merged).drop_front()),
                       "'updates' needs one slice of the result for each row of the indices");
  return {reshape(scatter(blankLike(op[1], merged), *indices, op[1], 0, 0, Combiner::Sum), shape)};
}

Items BooleanMaskOp::expand(Expansion &op) {
  int64_t axis = op.integer("axis"), rank = op[1].rank();
  ArrayRef<Expr> shape = op[0].shape;
  if (!op.graph.check(axis >= 0 && axis <= op[0].rank() - rank,
                      {"has a mask of the shape {0} from axis {1} of the shape {2}",
                       "the axis is at least 0, and the mask's axes must all be there",
                       {op[1].shape, axis, op[0].shape}}))
    return {};
  ArrayRef<Expr> covered = shape.slice(axis, rank);
  for (auto [offset, size] : llvm::enumerate(covered))
    op.graph.require(size == op[1].shape[offset], "shape",
                     {"has a mask of the shape {0} for the shape {1}, which differs on axis {2}",
                      "the mask has x's sizes, from 'axis' on",
                      {op[1].shape, op[0].shape, axis + offset}});
  Tensor merged = reshape(
      op[0], joined(shape.take_front(axis), countOf(covered), shape.drop_front(axis + rank)));
  return {gather(merged, nonzero(op[1]), axis)};
}

} // namespace piton::nd
