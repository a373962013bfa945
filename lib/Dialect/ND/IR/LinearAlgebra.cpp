// Matrix products, and what LAPACK computes.

#include "LinearAlgebra.h"
#include "piton/Dialect/ND/IR/MathOps.h"

namespace piton::nd {

Items MatmulOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  auto prepare = [&](const Tensor &x, const std::string &name) {
    bool isTransposed = op.flag("transpose_" + name), isAdjoint = op.flag("adjoint_" + name);
    graph.check(!isTransposed || !isAdjoint,
                {"has both transpose_{0} and adjoint_{0}", "keep one of them", {name}});
    Tensor turned = isTransposed || isAdjoint ? swapLastAxes(x) : x;
    return isAdjoint && x.isComplex() ? makeComplex(turned.real(), -turned.imag()) : turned;
  };
  Tensor a = prepare(op[0], "a"), b = prepare(op[1], "b");
  graph.require(areEqual(a.size(-1), b.size(-2)), "shape",
                {"multiplies the shapes {0} and {1}, but axis -1 of the first differs from axis -2 "
                 "of the second",
                 "make the inner sizes agree, or transpose an operand",
                 {a.shape, b.shape}});
  ArrayRef<Expr> left = a.shape, right = b.shape;
  // With one matrix on the right, all rows on the left make one product.
  if (b.rank() == 2 && !op.flag("transpose_a") && !op.flag("adjoint_a"))
    return {reshape(matmul(reshape(a, {countOf(left.drop_back()), left.back()}), b),
                    joined(left.drop_back(), right.back()))};
  Shape batch = graph.requireBroadcast(a.shape, b.shape, 2);
  Tensor spread = broadcast(a, joined(batch, left.take_back(2)));
  return {matmul(spread, broadcast(b, joined(batch, right.take_back(2))))};
}

static Tensor inF64(const Tensor &x) { return cast(interleave(x), x.graph->types().getF64Type()); }

Items eigen(Expansion &op, bool withVectors) {
  Graph &graph = op.graph;
  const Tensor &x = op[0];
  graph.require(
      x.size(-1) == x.size(-2), "shape",
      {"has the shape {0}, whose last two axes differ", "use square matrices", {x.shape}});
  Tensor wide = inF64(x);
  graph.require(!any(~isFinite(wide)), "arithmetic", {"has an infinity or NaN in its input", ""});
  Expr order = x.size(-1).isLiteral() ? x.size(-1) : x.size(-2);
  ArrayRef<Expr> batch = ArrayRef(x.shape).drop_back(2);
  Tensors blanks = {blankLike(wide, joined(batch, {order, 2}))};
  if (withVectors)
    blanks.push_back(blankLike(wide, joined(batch, {order, order, 2})));
  Items results;
  for (const Tensor &pairs :
       graph.compute("eig", wide, {countOf(batch), order, int64_t{x.isComplex()}}, blanks))
    results.push_back(refuseGradient(
        deinterleave(cast(pairs, x.real().element), ComplexType::get(x.real().element)), x));
  return results;
}

Tensor largestSingularValue(const Tensor &x) {
  Tensor wide = inF64(x);
  Shape batch(ArrayRef(x.shape).drop_back(2));
  return cast(x.graph->compute("largest_singular_value", wide,
                               {countOf(batch), x.size(-2), x.size(-1)}, blankLike(wide, batch))[0],
              x.element);
}

} // namespace piton::nd
