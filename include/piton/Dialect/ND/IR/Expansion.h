// What an op's definition sees when it is expanded, and when it is differentiated.
#pragma once

#include "piton/Dialect/ND/IR/Graph.h"
#include "piton/Dialect/ND/IR/Signature.h"

namespace piton::nd {

/// An operand or a result. Of a ragged or sparse one, the tensor is its vector of values.
struct Item : Tensor {
  Item(const Tensor &values = {}, Tensor layout = {}, Shape extent = {})
      : Tensor(values), layout(std::move(layout)), extent(std::move(extent)) {}

  /// The row splits, or the coordinates.
  Tensor layout;
  /// A sparse tensor's shape.
  Shape extent;
};

using Items = SmallVector<Item, 1>;

/// The tensor types of the parts of values of these types; those parts; and the reverse.
SmallVector<Type> partTypes(TypeRange types);
Tensors takeApart(ArrayRef<Item> items, TypeRange types);
Items putTogether(ArrayRef<Tensor> parts, TypeRange types);
Items blankItems(Graph &graph, TypeRange types);
/// With `?` for each size that is not a literal.
Type typeOfItem(const Item &item);
/// Checks an item against a type, and takes on the type's static sizes.
Item conform(const Item &item, Type type);

/// A complex tensor as the host holds it, with a last axis of 2; and the reverse.
Tensor interleave(const Tensor &x);
Tensor deinterleave(const Tensor &x, Type element);
/// A blank like what `interleave` would give.
Tensor interleavedBlank(const Tensor &x);

class Expansion {
public:
  /// Expands the ops of a region, given its arguments.
  using Runner = function_ref<Items(Region &, ArrayRef<Item>)>;

  Expansion(Graph &graph, Operation *op, Items operands, Runner runner = {})
      : graph(graph), op(op), operands(std::move(operands)), runner(runner) {}

  /// Gives the results, in their written types.
  Items expand();

  const Item &operator[](size_t position) const { return operands[position]; }
  size_t size() const { return operands.size(); }
  Tensors tensors() const { return {operands.begin(), operands.end()}; }
  /// The entries of a `shape` operand, checked.
  Shape shape(size_t position);
  /// The entries of a vector operand that must have this length.
  Exprs entries(size_t position, StringRef name, int64_t length);
  /// An optional scalar operand that fills gaps, and gets no gradient.
  Tensor filler(size_t position);

  // Attributes, or their defaults.
  bool has(StringRef name) const { return op->hasAttr(name); }
  int64_t integer(StringRef name) const;
  ArrayRef<int64_t> integers(StringRef name) const;
  bool flag(StringRef name) const;
  double real(StringRef name) const;
  StringRef text(StringRef name) const;
  /// These two check axes, and count them from the start. After an error they are still in range.
  int64_t axis(int64_t rank);
  Axes axes(int64_t rank, StringRef name);
  /// The axes to reduce, in rising order: by default all.
  Axes reducedAxes(int64_t rank, StringRef name = "axis");

  /// Those that the op is written with; or `implied`, while they are inferred.
  TypeRange resultTypes(TypeRange implied) const {
    return infersResults ? implied : TypeRange(op->getResultTypes());
  }
  /// The element type that a result is written with, which must be in these classes.
  Type resultElement(size_t position, StringRef classes);
  /// While verifying, the sizes that a result is written with stand in for unknown ones, so that
  /// the op's rules see what its types show. `sizes` are those of the result's last axes.
  void assumeWritten(size_t position, MutableArrayRef<Expr> sizes) const;
  /// Indices below `end`, in the type that a result is written with, which they must fit.
  Tensor asIndices(size_t position, const Tensor &indices, const Expr &end);

  bool requireRegions(size_t least, size_t most, StringRef description);
  /// Checks the types on a region's edges, and gives what it yields.
  Items run(size_t region, ArrayRef<Item> arguments, TypeRange argumentTypes, TypeRange yielded);
  TypeRange yieldedTypes(size_t region) const;

  Graph &graph;
  Operation *op;
  Items operands;
  bool infersResults = false;

private:
  StringRef defaultOf(StringRef name) const;
  int64_t normalize(int64_t axis, int64_t rank, StringRef name);

  Runner runner;
};

/// One op of decomposed code, on the way back from a target to its sources.
class Backward {
public:
  virtual ~Backward() = default;

  const Tensor &operator[](size_t position) const { return inputs[position]; }
  size_t size() const { return inputs.size(); }
  /// Whether there is such an input, and a source depends on it.
  virtual bool wants(size_t input) const = 0;
  /// Adds to an input's gradient, if that is wanted.
  virtual void send(size_t input, const Tensor &gradient) = 0;
  /// An input's gradient so far, or a blank; and its replacement. These update it in place.
  virtual Tensor soFar(size_t input) const = 0;
  virtual void set(size_t input, const Tensor &gradient) = 0;
  Tensor gradientOrZeros(size_t result) const {
    return gradients[result] ? gradients[result] : zerosLike(results[result]);
  }

  Tensors inputs, results, gradients;
};

} // namespace piton::nd

#include "piton/Dialect/ND/IR/NDInterfaces.h.inc"

namespace piton::nd {

template <typename Op>
struct ResultTypeInference : InferTypeOpInterface::ExternalModel<ResultTypeInference<Op>, Op> {
  static LogicalResult inferReturnTypes(MLIRContext *context, std::optional<Location> location,
                                        ValueRange operands, DictionaryAttr attributes,
                                        OpaqueProperties, RegionRange regions,
                                        SmallVectorImpl<Type> &inferred) {
    return inferResultTypes(Op::getOperationName(), location.value_or(UnknownLoc::get(context)),
                            operands, attributes, regions, inferred);
  }
  /// Written types may say more than the operands do, and the verifier has checked them.
  static LogicalResult refineReturnTypes(MLIRContext *, std::optional<Location>, ValueRange,
                                         DictionaryAttr, OpaqueProperties, RegionRange,
                                         SmallVectorImpl<Type> &) {
    return success();
  }
  static bool isCompatibleReturnTypes(TypeRange a, TypeRange b) {
    return succeeded(verifyCompatibleShapes(a, b));
  }
};

template <typename Op>
void addOp(NdDialect &dialect) {
  RegisteredOperationName::insert<Op>(dialect);
  if constexpr (Op::template hasTrait<Operator::Trait>())
    Op::template attachInterface<ResultTypeInference<Op>>(*dialect.getContext());
}

template <typename... Ops>
void addOps(NdDialect &dialect) {
  (addOp<Ops>(dialect), ...);
}

} // namespace piton::nd
