// Convolutions, average pooling and batch normalization.
//
// Where gradients may be asked for, each gathers its windows and multiplies or sums them, so that
// those follow from the core ops'.

#include "piton/Dialect/ND/IR/NetworkOps.h"
#include "piton/Dialect/ND/IR/CoreOps.h"

namespace piton::nd {
namespace {

/// Windows that slide over the spatial axes of a tensor whose channels come last.
class Sliding {
public:
  /// False if a rule cannot hold.
  bool read(Expansion &op, const Shape &input, ArrayRef<Expr> window) {
    graph = &op.graph;
    batch = input.front();
    channels = input.back();
    sizes = Shape(ArrayRef(input).drop_front().drop_back());
    taps = Shape(window);
    ArrayRef<int64_t> pads = op.integers("explicit_paddings");
    bool isSame = op.text("padding") == "SAME";
    if (!readPerAxis(op, "strides", sizes.size(), strides) ||
        !readPerAxis(op, "dilations", sizes.size(), dilations) ||
        !graph->check(
            !op.has("explicit_paddings") ||
                (!isSame && pads.size() == 2 * sizes.size() &&
                 llvm::all_of(pads, [](int64_t pad) { return pad >= 0 && pad <= INT32_MAX; })),
            {"has the explicit_paddings {0}",
             "give two numbers of 0 to 2147483647 for each spatial axis, and leave padding out",
             {Shape(pads.begin(), pads.end())}}))
      return false;
    for (size_t axis : llvm::seq(sizes.size())) {
      if (!graph->require(isWithin(taps[axis], 1, INT32_MAX), "shape",
                          {"has a window of the size {0}", "use sizes of 1 to 2147483647", {taps}}))
        return false;
      Expr span = (taps[axis] - 1) * dilations[axis] + 1;
      Expr padding = pads.empty() ? 0 : pads[2 * axis] + pads[2 * axis + 1];
      if (isSame)
        padding =
            max((ceilDiv(sizes[axis], strides[axis]) - 1) * strides[axis] + span - sizes[axis], 0);
      starts.push_back(pads.empty() ? padding / 2 : pads[2 * axis]);
      padded.push_back(sizes[axis] + padding);
      if (!isSame &&
          !graph->require(padded[axis] >= span, "shape",
                          {"has no room for a window that spans {0} on axis {1} of the shape {2}",
                           "use a smaller window, or more padding",
                           {span, axis + 1, input}}))
        return false;
      places.push_back(isSame ? ceilDiv(sizes[axis], strides[axis])
                              : (padded[axis] - span) / strides[axis] + 1);
    }
    return graph->requireShape(joined(batch, padded, channels)) &&
           graph->requireShape(joined(shapeWith(channels), taps));
  }

  static bool readPerAxis(Expansion &op, StringRef name, size_t axes,
                          SmallVector<int64_t> &numbers) {
    numbers.assign(1, 1);
    if (op.has(name))
      numbers.assign(op.integers(name));
    if (numbers.size() == 1)
      numbers.resize(axes, numbers[0]);
    return op.graph.check(
        numbers.size() == axes &&
            llvm::all_of(numbers, [](int64_t one) { return one >= 1 && one <= INT32_MAX; }),
        {"has {0} in '{1}'",
         "give one number of 1 to 2147483647, or one for each of the {2} spatial axes",
         {Shape(numbers.begin(), numbers.end()), name, axes}});
  }

  /// That of a result with so many channels.
  Shape shapeWith(const Expr &depth) const { return joined(batch, places, depth); }
  /// The windows of all batches, their taps, and the channels.
  Shape windowsShape() const { return {batch * countOf(places), countOf(taps), channels}; }

  /// The filters have each group's channels, the groups and each group's features.
  Tensor convolve(const Tensor &x, const Tensor &filters) const {
    const Expr &depth = filters.size(-3), &groups = filters.size(-2), &features = filters.size(-1);
    Tensor input = reshape(pad(widened(x)), joined(batch, padded, {groups, depth}));
    Tensor sums = graph->create<CoreConvolveOp>(
        blankLike(input, joined(batch, places, {groups, features})), input, widened(filters),
        ArrayRef(strides), ArrayRef(dilations))[0];
    return cast(reshape(sums, shapeWith(groups * features)), x.element);
  }

  Tensor gatherWindows(const Tensor &x) const {
    Tensor windows =
        gather(reshape(pad(x), {x.size(0), countOf(padded), x.size(-1)}), positions(), 1);
    return reshape(windows, {x.size(0) * countOf(places), countOf(taps), x.size(-1)});
  }

  /// The reverse, in which windows that overlap are added.
  Tensor addWindows(const Tensor &windows) const {
    Tensor plane = scatter(blankLike(windows, {batch, countOf(padded), channels}), positions(),
                           reshape(windows, {batch, countOf(places), countOf(taps), channels}), 1,
                           0, Combiner::Sum);
    return slice(reshape(plane, joined(batch, padded, channels)), inside(),
                 joined(batch, sizes, channels));
  }

  Shape sizes;

private:
  Tensor pad(const Tensor &x) const {
    if (areSame(padded, sizes))
      return x;
    return update(graph->fill(joined(x.size(0), padded, x.size(-1)), 0, x.element), x, inside(),
                  Combiner::Last);
  }

  Window inside() const {
    Window window(sizes.size() + 2);
    llvm::copy(starts, window.starts.begin() + 1);
    return window;
  }

  /// For each window and tap, the row-major position in the padded plane.
  Tensor positions() const {
    Shape both = joined(places, taps);
    auto axes = static_cast<int64_t>(sizes.size());
    Tensor position = graph->fill(both, 0, graph->types().getI64Type());
    for (int64_t axis : llvm::seq(axes))
      position = position * padded[axis] + graph->iota(both, axis) * strides[axis] +
                 graph->iota(both, axes + axis) * dilations[axis];
    return reshape(position, {countOf(places), countOf(taps)});
  }

  Graph *graph = nullptr;
  Expr batch, channels;
  /// By spatial axis: a window's size, the count of windows, where x starts, and its padded size.
  Shape taps, places, starts, padded;
  SmallVector<int64_t> strides, dilations;
};

} // namespace

static bool requireRanks(Expansion &op, int64_t rank) {
  return op.graph.check(op[0].rank() == rank && op[1].rank() == rank,
                        {"has an input of the shape {0} and filters of {1}",
                         "give both the rank {2}, with the channels last",
                         {op[0].shape, op[1].shape, rank}});
}

static ArrayRef<Expr> tapsOf(const Tensor &filters) { return ArrayRef(filters.shape).drop_back(2); }

static Tensor multiplyInGroups(const Tensor &windows, const Tensor &filters, const Expr &groups) {
  const Expr &rows = windows.size(0), &taps = windows.size(1), &depth = filters.size(-2);
  if (groups.is(1))
    return matmul(reshape(windows, {rows, taps * depth}),
                  reshape(filters, {taps * depth, filters.size(-1)}));
  Tensor left = moveAxis(reshape(windows, {rows, taps, groups, depth}), 2, 0);
  Tensor right =
      moveAxis(reshape(filters, {taps * depth, groups, filters.size(-1) / groups}), 1, 0);
  return moveAxis(matmul(reshape(left, {groups, rows, taps * depth}), right), 0, 1);
}

static Items convolve(Expansion &op, int64_t rank) {
  const Tensor &x = op[0], &filters = op[1];
  Sliding sliding;
  if (!requireRanks(op, rank) || !sliding.read(op, x.shape, tapsOf(filters)))
    return {};
  Expr groups = max(x.size(-1) / max(filters.size(-2), 1), 1);
  if (!op.graph.require(
          (groups * filters.size(-2) == x.size(-1)) & (filters.size(-1) % groups == 0), "shape",
          {"has an input of the shape {0} and filters of {1}",
           "give the filters the input's channels, or those of a group, and each group as many "
           "outputs",
           {x.shape, filters.shape}}))
    return {};
  if (!op.graph.isRecording)
    return {sliding.convolve(
        x, reshape(filters, joined(tapsOf(filters),
                                   {filters.size(-2), groups, filters.size(-1) / groups})))};
  return {reshape(multiplyInGroups(sliding.gatherWindows(x), filters, groups),
                  sliding.shapeWith(filters.size(-1)))};
}

Items Conv1dOp::expand(Expansion &op) { return convolve(op, 3); }
Items Conv2dOp::expand(Expansion &op) { return convolve(op, 4); }

static bool requireChannels(Expansion &op, const Expr &channels, int64_t filterAxis) {
  return op.graph.require(channels == op[1].size(filterAxis), "shape",
                          {"has {0} channels for filters of the shape {1}",
                           "make axis {2} of the filters that size",
                           {channels, op[1].shape, filterAxis}});
}

Items DepthwiseConv2dOp::expand(Expansion &op) {
  const Tensor &x = op[0], &filters = op[1];
  Sliding sliding;
  if (!requireRanks(op, 4) || !sliding.read(op, x.shape, tapsOf(filters)) ||
      !requireChannels(op, x.size(-1), 2))
    return {};
  if (!op.graph.isRecording)
    return {sliding.convolve(
        x, reshape(filters, joined(tapsOf(filters), {1, x.size(-1), filters.size(-1)})))};
  Tensor windows = keepAxes(sliding.gatherWindows(widened(x)), 3);
  Tensor weights = reshape(widened(filters), {windows.size(1), x.size(-1), filters.size(-1)});
  return {cast(reshape(sum(windows * weights, 1), sliding.shapeWith(x.size(-1) * filters.size(-1))),
               x.element)};
}

Items Conv2dTransposeOp::expand(Expansion &op) {
  const Tensor &x = op[0], &filters = op[1];
  Shape shape = op.shape(2);
  Sliding sliding;
  if (!requireRanks(op, 4) ||
      !op.graph.check(shape.size() == 4,
                      {"has an output_shape of length {0}", "give (N, H, W, C)", {shape.size()}}))
    return {};
  op.assumeWritten(0, shape);
  if (!sliding.read(op, shape, tapsOf(filters)) || !requireChannels(op, shape.back(), 2) ||
      !requireChannels(op, x.size(-1), 3))
    return {};
  op.graph.requireSame(x.shape, sliding.shapeWith(x.size(-1)),
                       "choose an output_shape whose conv2d has the input's shape");
  Shape windows = sliding.windowsShape();
  Tensor weights = reshape(widened(filters), {windows[1] * windows[2], x.size(-1)});
  return {cast(sliding.addWindows(
                   matmul(reshape(widened(x), {windows[0], x.size(-1)}), swapLastAxes(weights))),
               x.element)};
}

Items AvgPoolOp::expand(Expansion &op) {
  Tensor x = widened(op[0]);
  SmallVector<int64_t> window;
  Sliding sliding;
  if (!op.graph.check(x.rank() >= 3 && x.rank() <= 5,
                      {"has an input of the shape {0}",
                       "use a batch axis, 1 to 3 spatial axes, and the channels",
                       {x.shape}}) ||
      !Sliding::readPerAxis(op, "ksize", x.rank() - 2, window) ||
      !sliding.read(op, x.shape, Shape(window.begin(), window.end())))
    return {};
  Tensor total = reshape(sum(sliding.gatherWindows(x), 1), sliding.shapeWith(x.size(-1)));
  Tensor count = countOf(Shape(window.begin(), window.end()));
  if (op.text("padding") == "SAME") {
    Tensor ones = op.graph.fill(joined(Expr(1), sliding.sizes, Expr(1)), 1, x.element);
    count = reshape(sum(sliding.gatherWindows(ones), 1),
                    Shape(ArrayRef(sliding.shapeWith(1)).drop_front()));
  }
  return {cast(total / count, op[0].element)};
}

Items BatchNormalizationOp::expand(Expansion &op) {
  Tensors in = llvm::map_to_vector<2>(op.operands, widened);
  const Tensor &x = in[0], &mean = in[1], &variance = in[2], &offset = in[3], &scale = in[4],
               &epsilon = in[5];
  Tensor factor = scale / sqrt(variance + epsilon);
  return {cast(x * factor + (offset - mean * factor), op[0].element)};
}

void addNetworkOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/NetworkOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/NetworkOps.cpp.inc"
