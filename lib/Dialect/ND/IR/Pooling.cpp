// `nd.max_pool2d` and `nd.max_unpool2d`.

#include "piton/Dialect/ND/IR/MathOps.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::nd {

namespace {

/// Each pair is for the rows, and then for the columns.
struct Windows {
  explicit Windows(Expansion &op) : op(op) {}

  bool read() {
    return op.graph.check(
               op[0].rank() == 3 || op[0].rank() == 4,
               {"has an input of the shape {0}", "use NxCxHxW or CxHxW", {op[0].shape}}) &&
           readPair("kernel_size", 1, size) && readPair("stride", 1, stride = size) &&
           readPair("padding", 0, padding);
  }

  bool readPair(StringRef name, int64_t least, std::array<int64_t, 2> &pair) {
    ArrayRef<int64_t> given = op.integers(name);
    if (!op.has(name))
      return true;
    if (!op.graph.check(
            given.size() == 1 || given.size() == 2,
            {"has {0} numbers in '{1}'", "give one for both axes, or two", {given.size(), name}}))
      return false;
    pair = {given.front(), given.back()};
    return llvm::all_of(pair, [&](int64_t number) {
      return op.graph.check(number >= least && number <= INT32_MAX,
                            {"has {0} in '{1}'", "use {2} to 2147483647", {number, name, least}});
    });
  }

  Expansion &op;
  std::array<int64_t, 2> size = {}, stride = {}, padding = {};
};

constexpr std::array kAxisNames = {"rows", "columns"};

} // namespace

Items MaxPool2dOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  Windows windows(op);
  if (!windows.read())
    return {};
  ArrayRef<Expr> planes = ArrayRef(op[0].shape).drop_back(2),
                 plane = ArrayRef(op[0].shape).take_back(2);
  Shape pooled;
  for (size_t axis : {0, 1}) {
    int64_t size = windows.size[axis], stride = windows.stride[axis],
            padding = windows.padding[axis];
    graph.check(padding <= size / 2, {"has a padding of {0} for a window of {1}",
                                      "pad by at most half the window",
                                      {padding, size}});
    Expr room = plane[axis] + 2 * padding - size + (op.flag("ceil_mode") ? stride - 1 : 0);
    graph.require((room >= 0) & (plane[axis] > 0), "shape",
                  {"has no room for a window of {0} {1} in the shape {2}",
                   "use a smaller window, or more padding",
                   {size, kAxisNames[axis], op[0].shape}});
    Expr last = room / stride;
    pooled.push_back(select(last * stride >= plane[axis] + padding, last, last + 1));
  }
  // `piton.max_pool` compares integers as signed.
  Tensor x =
      op[0].element.isUnsignedInteger() ? cast(op[0], graph.types().getI16Type()) : Tensor(op[0]);
  x = reshape(x, joined(countOf(planes), plane));
  Shape stacked = joined(x.size(0), pooled), shape = joined(planes, pooled);
  Tensors results = graph.create<ArgMaxPoolOp>(
      {blankLike(x, stacked), graph.blank(op.resultElement(1, "ix"), stacked)}, x,
      ArrayRef<int64_t>(windows.size), ArrayRef<int64_t>(windows.stride),
      ArrayRef<int64_t>(windows.padding));
  if (results[1].element.isInteger(32))
    graph.require(
        countOf(plane) <= INT32_MAX, "limit",
        {"has planes of {0} elements, too many for i32 indices", "use i64", {countOf(plane)}});
  return {cast(reshape(results[0], shape), op[0].element), reshape(results[1], shape)};
}

/// Replaces the plane's default size by the one that is asked for.
static void applyOutputSize(Expansion &op, const Windows &windows, const Shape &input,
                            Shape &plane) {
  Graph &graph = op.graph;
  Exprs asked = elementsOf(op[2]);
  if (asked.empty() || !graph.check(asked.size() >= 2 && asked.size() <= input.size(),
                                    {"has an output_size of length {0} for the shape {1}",
                                     "give (H, W), (C, H, W), or for rank 4 (N, C, H, W)",
                                     {asked.size(), input}}))
    return;
  op.assumeWritten(0, MutableArrayRef(asked).take_back(2));
  for (int64_t back = 3; back <= std::ssize(asked); ++back)
    graph.require(asked.end()[-back] == input.end()[-back], "shape",
                  {"has the output_size {0} for the shape {1}, which differs on axis {2}",
                   "only the last two sizes may change",
                   {asked, input, -back}});
  for (int64_t axis : {0, 1}) {
    Expr low = plane[axis] - windows.stride[axis], high = plane[axis] + windows.stride[axis];
    plane[axis] = asked.end()[axis - 2];
    graph.require(isWithin(plane[axis], low, high), "shape",
                  {"asks for {0} {1} in its output_size",
                   "use {2} to {3}: within one stride of the default size",
                   {plane[axis], kAxisNames[axis], low, high}});
  }
}

Items MaxUnpool2dOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  Windows windows(op);
  if (!windows.read())
    return {};
  Shape input = graph.requireSame(op[0].shape, op[1].shape, "give each element one index"), plane;
  for (int64_t axis : {0, 1}) {
    const Expr &size = input.end()[axis - 2];
    graph.require(size <= kMaxElements / windows.stride[axis], "limit",
                  {"would have more than 2^56 {0}", "", {kAxisNames[axis]}});
    plane.push_back((size - 1) * windows.stride[axis] - 2 * windows.padding[axis] +
                    windows.size[axis]);
  }
  if (op.size() == 3)
    applyOutputSize(op, windows, input, plane);
  graph.require((plane[0] >= 1) & (plane[1] >= 1), "shape",
                {"would give planes of the size {0}",
                 "a plane needs a row and a column: use less padding, or a larger window or stride",
                 {plane}});
  ArrayRef<Expr> planes = ArrayRef(input).drop_back(2);
  graph.requireShape(joined(planes, plane));
  Shape flat = {countOf(planes), countOf(ArrayRef(input).take_back(2))};
  Tensor indices = reshape(op[1], flat);
  return {reshape(scatter(blankLike(op[0], {flat[0], countOf(plane)}), indices,
                          reshape(op[0], flat), 1, 1, Combiner::Last),
                  joined(planes, plane))};
}

} // namespace piton::nd
