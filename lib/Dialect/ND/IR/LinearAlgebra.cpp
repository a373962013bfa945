// Matrix products, Einstein sums, and what LAPACK computes.

#include "LinearAlgebra.h"
#include "piton/Dialect/ND/IR/MathOps.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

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
  graph.require(a.size(-1).isSameAs(b.size(-2)) ? true : a.size(-1) == b.size(-2), "shape",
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

namespace {

using Labels = SmallVector<int64_t>;

Labels among(const Labels &labels, const Labels &others, bool wanted = true) {
  return llvm::filter_to_vector(
      labels, [&](int64_t one) { return llvm::is_contained(others, one) == wanted; });
}

Labels operator+(Labels a, const Labels &b) {
  a.append(b);
  return a;
}

/// A tensor whose axes have distinct labels.
struct Labelled {
  Axes axesOf(const Labels &wanted) const {
    return llvm::map_to_vector(
        wanted, [&](int64_t one) -> int64_t { return llvm::find(labels, one) - labels.begin(); });
  }

  Shape sizesOf(const Labels &wanted) const {
    return llvm::map_to_vector<4>(axesOf(wanted), [&](int64_t axis) { return tensor.size(axis); });
  }

  Labelled summedTo(const Labels &kept) const {
    return {sum(tensor, axesOf(among(labels, kept, false))), among(labels, kept)};
  }

  /// Axes are merged in the order in which they lie, since that copies nothing.
  Tensor asMatrices(const Labels &batch, const Labels &rows, const Labels &columns) const {
    if (!rows.empty() && !columns.empty() && axesOf(columns)[0] < axesOf(rows)[0])
      return swapLastAxes(asMatrices(batch, columns, rows));
    return reshape(transpose(tensor, axesOf(batch + rows + columns)),
                   joined(sizesOf(batch), {countOf(sizesOf(rows)), countOf(sizesOf(columns))}));
  }

  Tensor tensor;
  Labels labels;
};

/// Sums the products over all labels that are not kept.
Labelled contract(const Labelled &first, const Labelled &second, const Labels &kept) {
  Labelled a = first.summedTo(kept + second.labels), b = second.summedTo(kept + first.labels);
  Labels shared = among(a.labels, b.labels);
  Labels batch = among(shared, kept), inner = among(shared, kept, false);
  Labels rows = among(a.labels, shared, false), columns = among(b.labels, shared, false);
  Tensor left = a.asMatrices(batch, rows, inner);
  return {reshape(matmul(left, b.asMatrices(batch, inner, columns)),
                  joined(a.sizesOf(batch + rows), b.sizesOf(columns))),
          batch + rows + columns};
}

/// An equation's terms. A letter is its own label, and the axes of `...` count up to -1.
class Equation {
public:
  explicit Equation(Expansion &op) : op(op), graph(op.graph) {}

  bool parse() {
    std::string text = op.text("equation").str();
    llvm::erase(text, ' ');
    auto [left, right] = StringRef(text).split("->");
    auto terms = llvm::to_vector(llvm::split(left, ','));
    if (!graph.check(
            terms.size() == op.size(),
            {"has {0} operand(s), but its equation has {1}", "", {op.size(), terms.size()}}))
      return false;
    for (auto [term, x] : llvm::zip_equal(terms, op.operands))
      if (!parseInput(term, x))
        return false;
    if (StringRef(text).contains("->"))
      return parseOutput(right);
    for (auto [label, count] : counts)
      if (label < 0 || count == 1)
        output.push_back(label);
    return true;
  }

  /// Takes the diagonal of each repeated label, and broadcasts the axes of `...`.
  Labelled operand(size_t position) {
    Labels labels = inputs[position];
    Shape own = op[position].shape, full;
    for (auto [label, size] : llvm::zip_equal(labels, own))
      size = label < 0 ? size : sizes[label];
    for (int64_t label : labels)
      full.push_back(sizes[label]);
    Tensor x = broadcast(reshape(widened(op[position]), own), full);
    for (int64_t axis = x.rank() - 1; axis > 0; --axis) {
      int64_t first = llvm::find(labels, labels[axis]) - labels.begin();
      if (first == axis)
        continue;
      Expr size = x.size(axis);
      x = moveAxis(x, axis, first);
      labels.erase(labels.begin() + axis);
      Shape merged = x.shape;
      merged.erase(merged.begin() + first);
      merged[first] = size * size;
      x = sliceAxis(reshape(x, merged), first, 0, size, size + 1);
    }
    return {x, labels};
  }

  SmallVector<Labels> inputs;
  Labels output;

private:
  bool parseTerm(StringRef term, int64_t spanned, Labels &labels) {
    auto [before, after] = term.split("...");
    if (!graph.check(llvm::all_of(before, llvm::isAlpha) && llvm::all_of(after, llvm::isAlpha),
                     {"has the term '{0}' in its equation",
                      "write letters, with at most one '...', as in \"...ij,jk->...ik\"",
                      {term}}))
      return false;
    llvm::append_range(labels, before);
    llvm::append_range(labels, llvm::seq<int64_t>(term.contains("...") ? -spanned : 0, 0));
    llvm::append_range(labels, after);
    return true;
  }

  bool parseInput(StringRef term, const Tensor &x) {
    Labels &labels = inputs.emplace_back();
    if (!parseTerm(term, std::max<int64_t>(x.rank() + 3 - std::ssize(term), 0), labels) ||
        !graph.check(
            std::ssize(labels) == x.rank(),
            {"has the term '{0}' for the shape {1}", "give each axis one letter", {term, x.shape}}))
      return false;
    for (auto [label, size] : llvm::zip_equal(labels, x.shape)) {
      Expr &known = sizes[label];
      if (counts[label]++ == 0) {
        known = size;
      } else if (label < 0) {
        known = graph.requireBroadcast({known}, {size})[0];
      } else if (!known.isSameAs(size)) {
        graph.require(known == size, "shape",
                      {"has the sizes {0} and {1} for the label '{2}', the second in the shape {3}",
                       "only the axes of '...' broadcast",
                       {known, size, std::string(1, static_cast<char>(label)), x.shape}});
        known = size.isLiteral() ? size : known;
      }
    }
    return true;
  }

  bool parseOutput(StringRef term) {
    int64_t spanned = counts.empty() ? 0 : std::max<int64_t>(-counts.begin()->first, 0);
    auto isRight = [&](int64_t label) {
      return counts.contains(label) && llvm::count(output, label) == 1;
    };
    return parseTerm(term, spanned, output) &&
           graph.check(llvm::all_of(output, isRight) && (spanned == 0 || term.contains("...")),
                       {"has the output '{0}' in its equation",
                        "use each letter at most once, and only those of the inputs; keep the "
                        "'...' if it stands for any axes",
                        {term}});
  }

  Expansion &op;
  Graph &graph;
  std::map<int64_t, int64_t> counts;
  std::map<int64_t, Expr> sizes;
};

} // namespace

Items EinsumOp::expand(Expansion &op) {
  Equation equation(op);
  if (!equation.parse())
    return {};
  Labelled result = equation.operand(0);
  for (size_t next = 1; next < op.size(); ++next) {
    Labels kept = equation.output;
    for (const Labels &later : llvm::drop_begin(equation.inputs, next + 1))
      kept.append(later);
    result = contract(result, equation.operand(next), kept);
  }
  result = result.summedTo(equation.output);
  return {cast(transpose(result.tensor, result.axesOf(equation.output)), op[0].element)};
}

Items TensordotOp::expand(Expansion &op) {
  Graph &graph = op.graph;
  Labelled a{op[0], allAxes(op[0].rank())}, b{op[1], {}};
  Axes left = op.axes(op[0].rank(), "a_axes"), right = op.axes(op[1].rank(), "b_axes");
  int64_t count = op.integer("axes"), most = std::min(op[0].rank(), op[1].rank());
  if (!graph.check(
          op.has("a_axes") == op.has("b_axes") && op.has("axes") != op.has("a_axes") &&
              left.size() == right.size(),
          {"does not pair its axes up", "give 'axes', or 'a_axes' and 'b_axes' of one length"}) ||
      !graph.check(count >= 0 && count <= most, {"has axes = {0}", "use 0 to {1}", {count, most}}))
    return {};
  if (op.has("axes")) {
    left = llvm::to_vector(ArrayRef(a.labels).take_back(count));
    right = allAxes(count);
  }
  llvm::append_range(b.labels, llvm::seq(kMaxRank, kMaxRank + op[1].rank()));
  for (auto [first, second] : llvm::zip_equal(left, right)) {
    graph.require(op[0].size(first) == op[1].size(second), "shape",
                  {"pairs axis {0} of the shape {1} with axis {2} of {3}, but their sizes differ",
                   "",
                   {first, op[0].shape, second, op[1].shape}});
    b.labels[second] = first;
  }
  return {contract(a, b, among(a.labels + b.labels, left, false)).tensor};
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
       graph.callRuntime("eig", wide, {countOf(batch), order, int64_t{x.isComplex()}}, blanks))
    results.push_back(refuseGradient(
        deinterleave(cast(pairs, x.real().element), ComplexType::get(x.real().element)), x));
  return results;
}

Tensor largestSingularValue(const Tensor &x) {
  Tensor wide = inF64(x);
  Shape batch(ArrayRef(x.shape).drop_back(2));
  return cast(x.graph->callRuntime("largest_singular_value", wide,
                                   {countOf(batch), x.size(-2), x.size(-1)},
                                   blankLike(wide, batch))[0],
              x.element);
}

} // namespace piton::nd
