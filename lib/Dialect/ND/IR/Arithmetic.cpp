// Element-wise arithmetic on `Tensor`s, complex ones included.

#include "piton/Dialect/ND/IR/Expansion.h"

namespace piton::nd {

static Tensor partOf(const Tensor &x, Value value) {
  Tensor part = x;
  part.element = storageOf(x.element);
  part.value = value;
  part.imaginary = {};
  return part;
}

Tensor Tensor::real() const { return isComplex() ? partOf(*this, value) : *this; }

Tensor Tensor::imag() const {
  if (isComplex())
    return partOf(*this, imaginary);
  return graph ? zerosLike(*this) : 0;
}

Tensor makeComplex(const Tensor &real, const Tensor &imaginary) {
  Shape shape = real.graph->requireBroadcast(real.shape, imaginary.shape);
  Tensor x = broadcast(real, shape);
  x.imaginary = broadcast(imaginary, shape).value;
  x.element = ComplexType::get(real.element);
  return x;
}

/// The parts have one shape, though their sizes may be different values.
static Tensor pairUp(Tensor real, const Tensor &imaginary) {
  real.imaginary = reshape(imaginary, real.shape).value;
  real.element = ComplexType::get(real.element);
  return real;
}

Tensor onParts(const Tensor &x, function_ref<Tensor(const Tensor &)> function) {
  Tensor real = function(x.real());
  return x.isComplex() ? pairUp(real, function(x.imag())) : real;
}

Tensor onParts(const Tensor &a, const Tensor &b,
               function_ref<Tensor(const Tensor &, const Tensor &)> function) {
  Tensor real = function(a.real(), b.real());
  return a.isComplex() || b.isComplex() ? pairUp(real, function(a.imag(), b.imag())) : real;
}

Tensor onProducts(const Tensor &a, const Tensor &b,
                  function_ref<Tensor(const Tensor &, const Tensor &)> product) {
  if (!a.isComplex() || !b.isComplex())
    return onParts(a.isComplex() ? a : b, [&](const Tensor &part) {
      return a.isComplex() ? product(part, b) : product(a, part);
    });
  Tensor real = product(a.real(), b.real()) - product(a.imag(), b.imag());
  return pairUp(real, product(a.real(), b.imag()) + product(a.imag(), b.real()));
}

/// Arithmetic on shapes and on other small integer tensors is done on scalars, where it folds.
static std::optional<Tensor> fold(OperationName op, ArrayRef<Tensor> operands,
                                  const Tensor &result) {
  if (!result.element.isSignlessInteger())
    return std::nullopt;
  SmallVector<Exprs, 3> known;
  for (const Tensor &operand : operands) {
    std::optional<Exprs> elements = knownElements(operand);
    if (!elements)
      return std::nullopt;
    known.push_back(*elements);
  }
  Exprs elements;
  for (int64_t position : llvm::seq(*result.count().constant())) {
    Exprs in;
    for (auto [operand, all] : llvm::zip_equal(operands, known))
      in.push_back(all[operand.rank() == 0 ? 0 : position]);
    elements.push_back(op.getInterface<Elementwise>()->compute(in, result.element));
  }
  return fromElements(result, elements);
}

Tensor apply(StringRef op, ArrayRef<Tensor> given, Type element) {
  const Tensor &last =
      *llvm::find_if(llvm::reverse(given), [](const Tensor &x) { return x.graph; });
  Graph &graph = *last.graph;
  Tensors operands;
  Shape shape;
  for (const Tensor &x : given)
    shape = graph.requireBroadcast(
        shape, operands.emplace_back(x ? x : graph.scalar(x.number, last.element)).shape);
  for (Tensor &x : operands)
    x = x.rank() == 0 ? x : broadcast(x, shape);
  Tensor result = graph.blank(element ? element : last.element, shape);
  if (!graph.builds())
    return result;

  Emitter &e = graph.emitter();
  OperationState state(e.getLoc(), op);
  if (std::optional<Tensor> folded = fold(state.name, operands, result))
    return *folded;
  for (const Tensor &x : operands)
    state.addOperands(x.value);
  state.addTypes(storageOf(typeOf(result)));
  result.value = e.OpBuilder::create(state)->getResult(0);
  return result;
}

Tensor operator+(const Tensor &a, const Tensor &b) {
  return onParts(a, b, [](const Tensor &x, const Tensor &y) { return apply("nd.add", {x, y}); });
}

Tensor operator-(const Tensor &a, const Tensor &b) {
  return onParts(a, b,
                 [](const Tensor &x, const Tensor &y) { return apply("nd.subtract", {x, y}); });
}

Tensor operator*(const Tensor &a, const Tensor &b) {
  return onProducts(a, b,
                    [](const Tensor &x, const Tensor &y) { return apply("nd.multiply", {x, y}); });
}

Tensor operator/(const Tensor &a, const Tensor &b) {
  if (!b.isComplex())
    return onParts(a, [&](const Tensor &x) {
      return apply((x ? x : b).isFloat() ? "nd.realdiv" : "nd.truncatediv", {x, b});
    });
  // Scaled to about 1, the divisor can be squared without overflow.
  Tensor scale = maximum(abs(b.real()), abs(b.imag())), unit = b / scale;
  Tensor quotient = a * makeComplex(unit.real(), -unit.imag()) /
                    (square(unit.real()) + square(unit.imag())) / scale;
  return select(scale == 0, a / scale, select(scale == HUGE_VAL, a * 0, quotient));
}

Tensor operator-(const Tensor &x) {
  return onParts(x, [](const Tensor &part) { return apply("nd.negative", part); });
}

static Tensor compare(StringRef op, const Tensor &a, const Tensor &b) {
  return apply(op, {a, b}, (a ? a : b).graph->types().getI1Type());
}

Tensor operator==(const Tensor &a, const Tensor &b) {
  Tensor real = compare("nd.equal", a.real(), b.real());
  return a.isComplex() ? real & (a.imag() == b.imag()) : real;
}

Tensor operator!=(const Tensor &a, const Tensor &b) {
  Tensor real = compare("nd.not_equal", a.real(), b.real());
  return a.isComplex() ? real | (a.imag() != b.imag()) : real;
}

Tensor operator<(const Tensor &a, const Tensor &b) { return compare("nd.less", a, b); }
Tensor operator<=(const Tensor &a, const Tensor &b) { return compare("nd.less_equal", a, b); }

Tensor select(const Tensor &condition, const Tensor &a, const Tensor &b) {
  return onParts(a, b, [&](const Tensor &x, const Tensor &y) {
    return apply("nd.select", {condition, x, y});
  });
}

Tensor cast(const Tensor &x, Type element) {
  if (x.element == element)
    return x;
  if (isa<ComplexType>(element)) {
    Tensor real = cast(x.real(), storageOf(element));
    return pairUp(real, x.isComplex() ? cast(x.imag(), real.element) : zerosLike(real));
  }
  if (element.isInteger(1))
    return x != 0;
  return x.isComplex() ? cast(x.real(), element) : apply("nd.cast", x, element);
}

Tensor widened(const Tensor &x) {
  return isa<Float16Type, BFloat16Type>(x.element) ? cast(x, x.graph->types().getF32Type()) : x;
}

Tensor asI64(const Tensor &x) { return cast(x, x.graph->types().getI64Type()); }

Tensor abs(const Tensor &x) {
  return x.isComplex() ? apply("nd.core.hypot", {x.real(), x.imag()}) : apply("nd.abs", x);
}

Tensor square(const Tensor &x) { return x.isComplex() ? x * x : apply("nd.square", x); }

Tensor exp(const Tensor &x) {
  if (!x.isComplex())
    return apply("nd.exp", x);
  Tensor size = exp(x.real()), angle = x.imag();
  return pairUp(size * cos(angle), select(angle == 0, angle, size * sin(angle)));
}

} // namespace piton::nd
