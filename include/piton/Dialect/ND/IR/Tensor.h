// Whole-tensor arithmetic on IR values, written as C++ expressions.
#pragma once

#include "piton/Dialect/ND/IR/NDDialect.h"

namespace piton::nd {

class Graph;

using Shape = Exprs;
using Axes = SmallVector<int64_t>;

/// A tensor with its sizes; or a stack; or a number, which takes the type of the tensor it meets.
///
/// A blank tensor has a type and a shape, but no value. All tensors are blank while an op is only
/// verified. A complex tensor is two real ones, and a string is an `i64`.
struct Tensor {
  Tensor() = default;
  Tensor(const Expr &number) : number(number) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Tensor(Number number) : number(number) {}

  explicit operator bool() const { return graph != nullptr; }
  int64_t rank() const { return std::ssize(shape); }
  /// A negative axis counts from the end.
  const Expr &size(int64_t axis) const { return shape[axis < 0 ? axis + rank() : axis]; }
  Expr count() const;
  bool isFloat() const { return isa<FloatType>(element); }
  bool isComplex() const { return isa_and_present<ComplexType>(element); }
  bool isStack() const { return isa<StackType>(element); }
  Tensor real() const;
  Tensor imag() const;

  Graph *graph = nullptr;
  Type element;
  Shape shape;
  Value value, imaginary;
  Expr number;
};

using Tensors = SmallVector<Tensor, 2>;

/// Where a strided slice starts on each axis, and its steps.
struct Window {
  explicit Window(size_t rank) : starts(rank, 0), steps(rank, 1) {}

  Exprs starts, steps;
};

enum class Combiner : uint8_t { Sum, Product, Max, Min, Last };

Axes allAxes(int64_t rank);
Shape joined(ArrayRef<Expr> a, ArrayRef<Expr> b, ArrayRef<Expr> c = {});
/// Whether they are known to be equal, as the same literals and values.
inline bool areSame(ArrayRef<Expr> a, ArrayRef<Expr> b) {
  return llvm::equal(a, b, [](const Expr &x, const Expr &y) { return x.isSameAs(y); });
}
/// `a == b`, which builds nothing if they are one value.
inline Expr areEqual(const Expr &a, const Expr &b) { return a.isSameAs(b) ? true : a == b; }

//===--- Element-wise ops, which check that their operands broadcast ---===//

/// Builds the op of this name. By default, the result has the last operand's element type.
Tensor apply(StringRef op, ArrayRef<Tensor> operands, Type result = {});

Tensor operator+(const Tensor &a, const Tensor &b);
Tensor operator-(const Tensor &a, const Tensor &b);
Tensor operator*(const Tensor &a, const Tensor &b);
/// Integers truncate.
Tensor operator/(const Tensor &a, const Tensor &b);
Tensor operator-(const Tensor &x);
Tensor operator==(const Tensor &a, const Tensor &b);
Tensor operator!=(const Tensor &a, const Tensor &b);
Tensor operator<(const Tensor &a, const Tensor &b);
Tensor operator<=(const Tensor &a, const Tensor &b);
inline Tensor operator>(const Tensor &a, const Tensor &b) { return b < a; }
inline Tensor operator>=(const Tensor &a, const Tensor &b) { return b <= a; }
inline Tensor operator&(const Tensor &a, const Tensor &b) {
  return apply("nd.logical_and", {a, b});
}
inline Tensor operator|(const Tensor &a, const Tensor &b) { return apply("nd.logical_or", {a, b}); }
inline Tensor operator~(const Tensor &x) { return apply("nd.logical_not", x); }

Tensor select(const Tensor &condition, const Tensor &a, const Tensor &b);
Tensor cast(const Tensor &x, Type element);
/// f16 and bf16 become f32.
Tensor widened(const Tensor &x);
Tensor asI64(const Tensor &x);
Tensor makeComplex(const Tensor &real, const Tensor &imaginary);
/// Runs `function` on a real tensor, or on each part of a complex one.
Tensor onParts(const Tensor &x, function_ref<Tensor(const Tensor &)> function);
Tensor onParts(const Tensor &a, const Tensor &b,
               function_ref<Tensor(const Tensor &, const Tensor &)> function);
/// Extends a real product to complex operands.
Tensor onProducts(const Tensor &a, const Tensor &b,
                  function_ref<Tensor(const Tensor &, const Tensor &)> product);

Tensor abs(const Tensor &x);
Tensor square(const Tensor &x);
Tensor exp(const Tensor &x);
inline Tensor isFinite(const Tensor &x) { return abs(x) < HUGE_VAL; }
inline Tensor maximum(const Tensor &a, const Tensor &b) { return apply("nd.maximum", {a, b}); }
inline Tensor minimum(const Tensor &a, const Tensor &b) { return apply("nd.minimum", {a, b}); }
inline Tensor pow(const Tensor &a, const Tensor &b) { return apply("nd.pow", {a, b}); }
inline Tensor sign(const Tensor &x) { return apply("nd.sign", x); }
inline Tensor floor(const Tensor &x) { return apply("nd.floor", x); }
inline Tensor sqrt(const Tensor &x) { return apply("nd.sqrt", x); }
inline Tensor log(const Tensor &x) { return apply("nd.log", x); }
inline Tensor sin(const Tensor &x) { return apply("nd.sin", x); }
inline Tensor cos(const Tensor &x) { return apply("nd.cos", x); }
inline Tensor sinh(const Tensor &x) { return apply("nd.sinh", x); }
inline Tensor cosh(const Tensor &x) { return apply("nd.cosh", x); }

//===--- Primitives, which check nothing; CoreOps.td and TensorOps.td describe them ---===//

Tensor blankLike(const Tensor &x, const Shape &shape);
Tensor zerosLike(const Tensor &x);
Tensor alias(const Tensor &x);
Tensor reshape(const Tensor &x, const Shape &shape);
Tensor broadcast(const Tensor &x, const Shape &shape);
Tensor transpose(const Tensor &x, ArrayRef<int64_t> order);
Tensor slice(const Tensor &x, const Window &window, const Shape &shape);
/// A blank `base` is zeros for `Sum`, and otherwise undefined.
Tensor update(const Tensor &base, const Tensor &part, const Window &window, Combiner combiner);
Tensor gather(const Tensor &x, const Tensor &indices, int64_t axis = 0, int64_t batchAxes = 0);
/// A blank `base` is zeros.
Tensor scatter(const Tensor &base, const Tensor &indices, const Tensor &slices, int64_t axis,
               int64_t batchAxes, Combiner combiner);
/// The row-major positions of what is not zero.
Tensor nonzero(const Tensor &x);
Tensor reduce(const Tensor &x, ArrayRef<int64_t> axes, Combiner combiner);
Tensor cumsum(const Tensor &x, int64_t axis, bool exclusive = false, bool reverse = false);
/// The operands have the same leading sizes.
Tensor matmul(const Tensor &a, const Tensor &b);
Tensor push(const Tensor &stack, const Tensor &entry);
std::pair<Tensor, Tensor> pop(const Tensor &stack);

/// Gives `x`, whose gradient goes to the targets instead.
Tensor route(const Tensor &x, ArrayRef<Tensor> targets);
/// Zeros, for code that a failed rule keeps from running. A tape sees them depend on the inputs.
Tensor standIn(const Tensor &like, ArrayRef<Tensor> inputs);
/// Gives `x`, with the gradient of `surrogate()`, which is built only while a tape records.
Tensor withGradientOf(const Tensor &x, function_ref<Tensor()> surrogate);
Tensor stopGradient(const Tensor &x);
/// Gives `x`, through which a gradient for any of `inputs` is an error.
Tensor refuseGradient(const Tensor &x, ArrayRef<Tensor> inputs);

//===--- Made of those ---===//

Tensor flatten(const Tensor &x);
/// Inserts axes of size 1, at these rising places in the result.
Tensor keepAxes(const Tensor &x, ArrayRef<int64_t> axes);
Tensor swapLastAxes(const Tensor &x);
Tensor moveAxis(const Tensor &x, int64_t from, int64_t to);
Tensor sliceAxis(const Tensor &x, int64_t axis, const Expr &start, const Expr &size,
                 const Expr &step = 1);
/// Drops the axis.
Tensor sliceAt(const Tensor &x, int64_t axis, const Expr &index);
Tensor concat(ArrayRef<Tensor> xs, int64_t axis);
inline Tensor sum(const Tensor &x, ArrayRef<int64_t> axes) {
  return reduce(x, axes, Combiner::Sum);
}
/// The reverse of `broadcast`, where these axes of `shape` may have been stretched.
Tensor unbroadcast(const Tensor &x, const Shape &shape, ArrayRef<int64_t> stretched);
/// The elements of an integer tensor of static shape, as `i64`.
Exprs elementsOf(const Tensor &x);
inline Expr scalarOf(const Tensor &x) { return elementsOf(x).front(); }
Expr any(const Tensor &x);
/// The least and the greatest element of an integer tensor.
std::pair<Expr, Expr> rangeOf(const Tensor &x);
/// Row-major positions as rows of coordinates, and the reverse.
Tensor coordinates(const Tensor &positions, const Shape &shape);
Tensor positions(const Tensor &coordinates, ArrayRef<Expr> shape);
/// For counts of at least 0 that add up to `total`, each index as many times as its count says.
Tensor repeatIndices(const Tensor &counts, const Expr &total);
/// Checks that the counts are at least 0, and gives their sum.
Expr totalOf(const Tensor &counts, StringRef name);

Tensor broadcastChecked(const Tensor &x, const Shape &shape);
void requireIndices(const Tensor &indices, const Expr &size);
/// Checks each row of coordinates against the sizes.
void requireCoordinates(const Tensor &coordinates, ArrayRef<Expr> shape);

} // namespace piton::nd
