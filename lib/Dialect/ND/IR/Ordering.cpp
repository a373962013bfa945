// The ops that put elements in order.

#include "piton/Dialect/ND/IR/ArrayOps.h"

#include "mlir/Support/DebugStringHelper.h"

namespace piton::nd {

/// The runtime compares numbers of 32 or 64 bits.
static Tensor keysOf(const Tensor &x) {
  bool isShort = x.element.isInteger() && x.element.getIntOrFloatBitWidth() < 32;
  return isShort ? cast(x, x.graph->types().getI32Type()) : widened(x);
}

/// Calls a runtime function on each row of the last axis, which gives `length` results.
static Tensor onRows(StringRef function, const Tensor &x, bool isDescending, const Expr &length,
                     Type result) {
  Tensor keys = keysOf(x);
  ArrayRef<Expr> rows = ArrayRef(x.shape).drop_back();
  return x.graph->compute(function, keys,
                          {countOf(rows), x.size(-1), length, int64_t{isDescending}},
                          x.graph->blank(result ? result : keys.element, joined(rows, length)),
                          debugString(keys.element))[0];
}

static Tensor argsort(const Tensor &x, bool isDescending, const Expr &length) {
  return onRows("argsort", x, isDescending, length, x.graph->types().getI64Type());
}

static Tensor inOrder(const Tensor &x, const Tensor &order) {
  return gather(x, order, x.rank() - 1, x.rank() - 1);
}

Items SortOp::expand(Expansion &op) {
  int64_t axis = op.axis(op[0].rank()), last = op[0].rank() - 1;
  bool isDescending = op.text("direction") == "DESCENDING";
  Tensor x = moveAxis(op[0], axis, last);
  Tensor sorted = withGradientOf(cast(onRows("sort", x, isDescending, x.size(-1), {}), x.element),
                                 [&] { return inOrder(x, argsort(x, isDescending, x.size(-1))); });
  return {moveAxis(sorted, last, axis)};
}

Items ArgsortOp::expand(Expansion &op) {
  int64_t axis = op.axis(op[0].rank()), last = op[0].rank() - 1;
  Tensor order =
      argsort(moveAxis(op[0], axis, last), op.text("direction") == "DESCENDING", op[0].size(axis));
  return {op.asIndices(0, moveAxis(order, last, axis), op[0].size(axis))};
}

Items TopKOp::expand(Expansion &op) {
  Expr count = scalarOf(op[1]);
  op.assumeWritten(0, count);
  op.assumeWritten(1, count);
  op.graph.require(
      isWithin(count, 0, op[0].size(-1)), "bounds",
      {"has k = {0} for the shape {1}", "use 0 to {2}", {count, op[0].shape, op[0].size(-1)}});
  Tensor order = argsort(op[0], true, count);
  return {inOrder(op[0], order), op.asIndices(1, order, op[0].size(-1))};
}

Items UniqueOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  const Tensor &x = op[0];
  Tensor keys = isa<StringType>(x.element)
                    ? x
                    : (x.isFloat() ? cast(x, graph.types().getF64Type()) : asI64(x));
  Tensor indices = graph.blank(graph.types().getI64Type(), x.shape);
  Tensors found = graph.compute("unique", keys, {x.count(), int64_t{x.isFloat()}},
                                {indices, indices, blankLike(indices, {})});
  Tensor firsts = sliceAxis(found[0], 0, 0, scalarOf(found[2]));
  return {refuseGradient(gather(x, firsts), x), op.asIndices(1, found[1], firsts.size(0))};
}

} // namespace piton::nd
