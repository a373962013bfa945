// The rules that a `Graph` checks: at once where it can, and otherwise with a guard.

#include "piton/Dialect/ND/IR/Graph.h"

#include "llvm/ADT/SetOperations.h"

namespace piton::nd {

/// Spells each shape out as its sizes, and an unknown number as `?`.
static std::string expandShapes(StringRef text, const Complaint &complaint, Message &message) {
  auto add = [&](const Message::Argument &argument) {
    const auto *number = std::get_if<Expr>(&argument);
    message.arguments.push_back(argument);
    return number && number->isUnknown() ? "?"
                                         : "{" + std::to_string(message.arguments.size() - 1) + "}";
  };
  std::string result;
  for (; !text.empty(); text = text.drop_front()) {
    if (text.size() < 3 || text[0] != '{' || text[2] != '}') {
      result += text.front();
      continue;
    }
    const Complaint::Argument &argument = complaint.arguments[text[1] - '0'];
    text = text.drop_front(2);
    if (const auto *shape = std::get_if<Shape>(&argument))
      result += "[" + llvm::join(llvm::map_to_vector(*shape, add), ", ") + "]";
    else if (const auto *words = std::get_if<std::string>(&argument))
      result += add(StringRef(*words));
    else if (const auto *type = std::get_if<Type>(&argument))
      result += add(*type);
    else
      result += add(std::get<Expr>(argument));
  }
  return result;
}

bool Graph::require(const Expr &holds, StringRef fault, const Complaint &complaint) {
  if (holds.isTrue() || hasFailed || (!e && !holds.isFalse()))
    return !holds.isFalse();
  Message message;
  std::string text = expandShapes(complaint.text, complaint, message);
  std::string hint = expandShapes(complaint.hint, complaint, message);
  if (e) {
    e->guard(holds, fault, {text, hint, message.arguments});
  } else {
    Exprs none;
    InFlightDiagnostic error = verified->emitOpError(message.render(text, none));
    if (!hint.empty())
      error.attachNote() << message.render(hint, none);
  }
  hasFailed = holds.isFalse();
  return !hasFailed;
}

bool Graph::requireShape(const Shape &shape) {
  Expr isPositive = true, open;
  double known = 1;
  for (const Expr &size : shape) {
    isPositive = isPositive & (size >= 0);
    known *= std::max(size.real().value_or(1), 1.0);
    if (builds() && !size.isLiteral())
      open = open.isUnknown() ? max(size, 1).toFloat(64) : open * max(size, 1).toFloat(64);
  }
  constexpr auto kLimit = static_cast<double>(kMaxElements);
  return require(isPositive, "shape", {"has the shape {0}", "use sizes of at least 0", {shape}}) &&
         require(open.isUnknown() ? Expr(known <= kLimit) : open <= kLimit / known, "limit",
                 {"has the shape {0}, which is too large", "use at most 2^56 elements", {shape}});
}

Shape Graph::requireSame(const Shape &a, const Shape &b, StringRef hint, int64_t except) {
  if (!check(a.size() == b.size(),
             {"has the shapes {0} and {1}, whose ranks differ", hint, {a, b}}))
    return a;
  Shape shared = a;
  for (int64_t axis : llvm::seq(std::ssize(a))) {
    if (axis == except)
      continue;
    require(areEqual(a[axis], b[axis]), "shape",
            {"has the shapes {0} and {1}, which differ on axis {2}", hint, {a, b, axis}});
    shared[axis] = b[axis].isLiteral() ? b[axis] : a[axis];
  }
  return shared;
}

/// Sizes that have met before give the same value again, so that later steps see them as equal.
Expr Graph::broadcastSize(const Expr &a, const Expr &b, function_ref<void(const Expr &)> check) {
  if (a.isSameAs(b) || a.is(1) || b.is(1))
    return a.is(1) ? b : a;
  if (a.isLiteral() || b.isLiteral() || !builds()) {
    check((a == b) | (a == 1) | (b == 1));
    return a.isLiteral() ? a : (b.isLiteral() ? b : Expr());
  }
  SmallVector<Value> sizes;
  for (Value size : {e->value(a), e->value(b)}) {
    auto *known = llvm::find_if(stretches, [&](const Stretch &one) { return one.result == size; });
    for (Value part : known == stretches.end() ? ArrayRef(size) : ArrayRef(known->sizes))
      if (!llvm::is_contained(sizes, part))
        sizes.push_back(part);
  }
  for (Stretch &known : stretches)
    if (known.sizes.size() == sizes.size() &&
        std::is_permutation(sizes.begin(), sizes.end(), known.sizes.begin()) &&
        known.result.getParentRegion()->isAncestor(e->getBlock()->getParent()))
      return (*e)(known.result);
  check((a == b) | (a == 1) | (b == 1));
  return (*e)(stretches.emplace_back(Stretch{sizes, e->value(select(a == 1, b, a))}).result);
}

Shape Graph::requireBroadcast(const Shape &a, const Shape &b, int64_t skipped) {
  Shape result = a.size() > b.size() ? a : b;
  for (int64_t back = 1 + skipped; back <= std::min(std::ssize(a), std::ssize(b)); ++back)
    result.end()[-back] = broadcastSize(a.end()[-back], b.end()[-back], [&](const Expr &holds) {
      require(holds, "shape",
              {"cannot broadcast the shapes {0} and {1}, which differ on axis {2}",
               "counted from the end, two sizes must be equal, or one of them 1",
               {a, b, -back}});
    });
  result.pop_back_n(skipped);
  return result;
}

Tensor Graph::conform(const Tensor &x, Type type) {
  auto written = dyn_cast<RankedTensorType>(type);
  if (!check(written && written.getElementType() == x.element && written.getRank() == x.rank(),
             {"gives {0}, but the result is written as {1}", "write {0}", {typeOf(x), type}}))
    return x;
  Shape shape = x.shape;
  for (auto [axis, size] : llvm::enumerate(written.getShape())) {
    if (ShapedType::isDynamic(size))
      continue;
    require(x.shape[axis] == size, "shape",
            {"gives the shape {0}, but the result is written as {1}, which differs on axis {2}",
             "write the right size, or ? for any",
             {x.shape, type, axis}});
    shape[axis] = size;
  }
  return reshape(x, shape);
}

Tensor broadcastChecked(const Tensor &x, const Shape &shape) {
  Graph &graph = *x.graph;
  if (!graph.check(
          x.shape.size() <= shape.size(),
          {"cannot broadcast the shape {0} to {1}, which has fewer axes", "", {x.shape, shape}}))
    return blankLike(x, shape);
  for (int64_t back = 1; back <= x.rank(); ++back)
    graph.require(areEqual(x.size(-back), shape.end()[-back]) | (x.size(-back) == 1), "shape",
                  {"cannot broadcast the shape {0} to {1}, which differs on axis {2}",
                   "counted from the end, a size must be the wanted one, or 1",
                   {x.shape, shape, -back}});
  return broadcast(x, shape);
}

void requireIndices(const Tensor &indices, const Expr &size) {
  auto [least, greatest] = rangeOf(indices);
  indices.graph->require((least >= 0) & (greatest < size), "bounds",
                         {"has the index {0} on an axis of size {1}",
                          "keep every index at least 0 and below {1}",
                          {select(least < 0, least, greatest), size}});
}

void requireCoordinates(const Tensor &coordinates, ArrayRef<Expr> shape) {
  for (auto [axis, size] : llvm::enumerate(shape))
    requireIndices(sliceAt(coordinates, coordinates.rank() - 1, axis), size);
}

Expr totalOf(const Tensor &counts, StringRef name) {
  Graph &graph = *counts.graph;
  Axes all = allAxes(counts.rank());
  Tensor rough = sum(cast(counts, graph.types().getF64Type()), all),
         exact = sum(asI64(counts), all);
  Expr least = rangeOf(counts).first;
  graph.require(least >= 0, "shape", {"has {0} among its {1}", "use 0 or more", {least, name}});
  graph.require(any(rough <= kMaxElements), "limit",
                {"has {0} that add up to over 2^56", "", {name}});
  return scalarOf(exact);
}

} // namespace piton::nd
