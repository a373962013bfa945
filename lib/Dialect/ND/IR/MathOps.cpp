// The mathematical ops that are made of others: sums of tensors, clips, reductions and norms.

#include "piton/Dialect/ND/IR/MathOps.h"
#include "LinearAlgebra.h"

namespace piton::nd {

static Tensor asFraction(const Tensor &x) {
  if (!x.element.isInteger())
    return x;
  Builder types = x.graph->types();
  return cast(x, x.element.getIntOrFloatBitWidth() <= 16 ? types.getF32Type() : types.getF64Type());
}

Items AddNOp::expand(Expansion &op) {
  Shape shape = op[0].shape;
  for (const Tensor &x : llvm::drop_begin(op.operands))
    shape = op.graph.requireSame(shape, x.shape, "it does not broadcast: use nd.add for that");
  Tensor total = widened(reshape(op[0], shape));
  for (const Tensor &x : llvm::drop_begin(op.operands))
    total = total + widened(reshape(x, shape));
  return {cast(total, op[0].element)};
}

//===--- Reductions ---===//

/// `combine` works in f32 on 16-bit floats.
static Tensor reduction(Expansion &op,
                        function_ref<Tensor(const Tensor &, ArrayRef<int64_t>)> combine) {
  Axes axes = op.reducedAxes(op[0].rank());
  Tensor result = cast(combine(widened(op[0]), axes), op[0].element);
  return op.flag("keepdims") ? keepAxes(result, axes) : result;
}

static Shape sizesOn(const Tensor &x, ArrayRef<int64_t> axes) {
  return llvm::map_to_vector<4>(axes, [&](int64_t axis) { return x.size(axis); });
}

static Axes otherAxes(const Tensor &x, ArrayRef<int64_t> axes) {
  return llvm::filter_to_vector(allAxes(x.rank()),
                                [&](int64_t axis) { return !llvm::is_contained(axes, axis); });
}

/// Multiplies halves until one row is left. No division is needed to differentiate that.
static Tensor pairwiseProduct(const Tensor &x, ArrayRef<int64_t> axes) {
  Graph &graph = *x.graph;
  Axes order(axes), kept = otherAxes(x, axes);
  order.append(kept);
  Expr columns = countOf(sizesOn(x, kept));
  Tensor rows = reshape(transpose(x, order), {countOf(sizesOn(x, axes)), columns});
  Tensors last = graph.loopWhile(
      rows, typeOf(blankLike(x, {Expr(), columns})),
      [](ArrayRef<Tensor> left) { return left[0].size(0) != 1; },
      [&](ArrayRef<Tensor> left) {
        Expr half = max(ceilDiv(left[0].size(0), 2), 1);
        Tensor even = update(graph.fill({half * 2, columns}, 1, x.element), left[0], Window(2),
                             Combiner::Last);
        Tensor first = sliceAxis(even, 0, 0, half);
        return Tensors{first * sliceAxis(even, 0, half, half)};
      });
  return reshape(last[0], sizesOn(x, kept));
}

static Tensor product(const Tensor &x, ArrayRef<int64_t> axes) {
  if (x.isComplex())
    return pairwiseProduct(x, axes);
  return withGradientOf(reduce(x, axes, Combiner::Product),
                        [&] { return pairwiseProduct(x, axes); });
}

static Tensor mean(const Tensor &x, ArrayRef<int64_t> axes) {
  Expr count = countOf(sizesOn(x, axes));
  return x.element.isInteger() ? sum(asI64(x), axes) / max(count, 1) : sum(x, axes) / count;
}

static Tensor logSumExp(const Tensor &x, ArrayRef<int64_t> axes) {
  Tensor peak = stopGradient(reduce(x, axes, Combiner::Max));
  Tensor shift = select(isFinite(peak), peak, 0);
  return log(sum(exp(x - keepAxes(shift, axes)), axes)) + shift;
}

static Tensor firstWinner(Expansion &op, Combiner combiner) {
  Graph &graph = op.graph;
  Tensor x = widened(op[0]);
  int64_t axis = op.axis(x.rank());
  graph.require(x.size(axis) > 0, "shape",
                {"has nothing to choose from on axis {0} of the shape {1}", "", {axis, x.shape}});
  Tensor wins = x == keepAxes(reduce(x, axis, combiner), axis);
  if (x.isFloat())
    wins = wins | (x != x); // NOLINT(misc-redundant-expression): it finds NaN.
  Expr isShort = x.size(axis) <= INT32_MAX;
  if (graph.hasShortAxes)
    graph.require(isShort, "limit",
                  {"searches {0} elements, over the limit of 2^31", "", {x.size(axis)}});
  unsigned width = graph.hasShortAxes || isShort.isTrue() ? 32 : 64;
  Tensor places = graph.iota(x.shape, axis, graph.types().getIntegerType(width));
  Tensor first = reduce(select(wins, places, llvm::maxIntN(width)), axis, Combiner::Min);
  return op.asIndices(0, first, graph.hasShortAxes ? INT32_MAX : x.size(axis));
}

Items SoftmaxOp::expand(Expansion &op) {
  Tensor x = widened(op[0]);
  int64_t axis = op.axis(x.rank());
  Tensor powers = exp(x - keepAxes(stopGradient(reduce(x, axis, Combiner::Max)), axis));
  return {cast(powers * keepAxes(1 / sum(powers, axis), axis), op[0].element)};
}

//===--- Norms and clips ---===//

static Tensor matrixNorm(Expansion &op, const Tensor &x, StringRef order) {
  Axes axes = op.axes(x.rank(), "axis"), kept = otherAxes(x, axes);
  if (order == "2") {
    kept.append(axes);
    return refuseGradient(largestSingularValue(transpose(x, kept)), x);
  }
  op.graph.check(
      order == "1" || order == "inf",
      {"has the matrix norm '{0}'", R"(use "euclidean", "fro", "1", "2" or "inf")", {order}});
  int64_t summed = axes[order == "1" ? 0 : 1], other = axes[order == "1" ? 1 : 0];
  return reduce(sum(abs(x), summed), other - (other > summed ? 1 : 0), Combiner::Max);
}

Items NormOp::expand(Expansion &op) {
  size_t given = op.integers("axis").size();
  op.graph.check(!op.has("axis") || given == 1 || given == 2,
                 {"has {0} axes", "give one for a vector norm, or two for a matrix norm", {given}});
  return {reduction(op, [&](const Tensor &x, ArrayRef<int64_t> axes) {
    StringRef order = op.text("ord");
    bool isMatrix = given == 2 && axes.size() == 2;
    if (order == "euclidean" || order == (isMatrix ? "fro" : "2"))
      return sqrt(sum(square(x), axes));
    if (isMatrix)
      return matrixNorm(op, x, order);
    if (order == "1" || order == "inf")
      return reduce(abs(x), axes, order == "1" ? Combiner::Sum : Combiner::Max);
    double power = 0;
    op.graph.check(
        llvm::to_float(order, power) && power > 0 && std::isfinite(power),
        {"has the vector norm '{0}'", R"(use "euclidean", "inf" or a positive number)", {order}});
    return pow(sum(pow(abs(x), power), axes), 1 / power);
  })};
}

Items ClipByValueOp::expand(Expansion &op) {
  auto bound = [&](const Tensor &x) {
    return x.rank() == 0 ? x : broadcastChecked(x, op[0].shape);
  };
  Tensor low = bound(op[1]);
  return {maximum(minimum(op[0], bound(op[2])), low)};
}

/// The root of 0 gets a slope of 0, so that zeros pass their gradient on.
static Tensor rootOrZero(const Tensor &x) { return select(x > 0, sqrt(select(x > 0, x, 1)), x); }

/// In f64, where no square of a narrower float overflows or vanishes.
static Tensor sumOfSquares(const Tensor &x, ArrayRef<int64_t> axes) {
  return sum(square(cast(x, Float64Type::get(x.element.getContext()))), axes);
}

/// 1 where the norm is within the limit. The division never sees those, since its slope at 0 / 0 or
/// at an infinite limit would be NaN.
static Tensor clipFactor(const Tensor &norm, const Tensor &limit) {
  Tensor isWithinLimit = norm <= limit;
  Tensor numerator = select(isWithinLimit, 1, limit);
  return numerator / select(isWithinLimit, 1, norm);
}

Items ClipByNormOp::expand(Expansion &op) {
  Tensor x = widened(op[0]);
  Axes axes = op.reducedAxes(x.rank(), "axes");
  Tensor factor = clipFactor(cast(rootOrZero(sumOfSquares(x, axes)), x.element), widened(op[1]));
  return {cast(x * keepAxes(factor, axes), op[0].element)};
}

Items ClipByGlobalNormOp::expand(Expansion &op) {
  Tensors xs = llvm::map_to_vector<2>(op.operands, widened);
  Tensor limit = xs.pop_back_val(), squares = 0;
  for (const Tensor &x : xs)
    squares = squares + sumOfSquares(x, allAxes(x.rank()));
  Tensor norm = cast(rootOrZero(squares), limit.element);
  Tensor factor = clipFactor(select(isFinite(norm), norm, NAN), limit);
  Items results;
  for (const Tensor &x : xs)
    results.push_back(cast(x * factor, op[0].element));
  results.push_back(cast(norm, op[0].element));
  return results;
}

void addMathOps(NdDialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "piton/Dialect/ND/IR/MathOps.cpp.inc"
      >(dialect);
}

} // namespace piton::nd

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/MathOps.cpp.inc"
