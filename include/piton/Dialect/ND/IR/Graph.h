// Where `Tensor`s are made, and where their rules are checked.
#pragma once

#include "piton/Dialect/ND/IR/Tensor.h"

namespace piton::nd {

/// The pieces of an error, as in `Message`; a shape is shown in brackets.
struct Complaint {
  struct Argument : std::variant<Expr, std::string, Type, Shape> {
    using variant::variant;
    Argument(const char *text) : variant(std::string(text)) {}
    Argument(StringRef text) : variant(text.str()) {}
  };

  StringRef text, hint;
  SmallVector<Argument, 0> arguments = {};
};

/// One description of an op serves twice. A graph that verifies builds nothing, and reports the
/// rules that types and attributes break. A graph that builds turns open rules into guards.
class Graph {
public:
  explicit Graph(Operation *verified) : context(verified->getContext()), verified(verified) {}
  explicit Graph(Emitter &e) : context(e.getContext()), e(&e) {}

  /// After a rule that cannot hold, nothing more is built, since it would never run.
  bool builds() const { return e && !hasFailed; }
  Emitter &emitter() const { return *e; }
  Builder types() const { return Builder(context); }

  /// Whether the rule may hold.
  bool require(const Expr &holds, StringRef fault, const Complaint &complaint);
  /// For what types and attributes alone decide.
  bool check(bool holds, const Complaint &complaint) { return require(holds, "type", complaint); }
  /// Sizes of at least 0, within `kMaxElements`.
  bool requireShape(const Shape &shape);
  /// Gives the shape that the two share, apart from the axis `except`.
  Shape requireSame(const Shape &a, const Shape &b, StringRef hint, int64_t except = -1);
  /// Gives the shape that both broadcast to, without their last `skipped` axes.
  Shape requireBroadcast(const Shape &a, const Shape &b, int64_t skipped = 0);
  /// Checks a tensor against a type, and takes on the type's static sizes.
  Tensor conform(const Tensor &x, Type type);

  Tensor blank(Type element, const Shape &shape);
  Tensor blank(Type type);
  Tensor scalar(const Expr &number, Type element = {});
  /// An `i64` vector.
  Tensor vector(ArrayRef<Expr> numbers);
  Tensor constant(DenseElementsAttr contents);
  Tensor fill(const Shape &shape, const Expr &number, Type element);
  Tensor iota(const Shape &shape, int64_t axis, Type element = {});
  Tensor emptyStack(Type entry);

  /// Builds an op whose results are like these blanks. The arguments are those of its builder, but
  /// for its sizes, with `Tensor`s and `Expr`s for values.
  template <typename Op, typename... Arguments>
  Tensors create(ArrayRef<Tensor> results, const Arguments &...arguments) {
    return createResults(results, [&](TypeRange types, ValueRange sizes) -> Operation * {
      if constexpr (Op::template hasTrait<SizedResults::Trait>())
        return Op::create(*e, types, asArgument(arguments)..., sizes);
      else
        return Op::create(*e, types, asArgument(arguments)...);
    });
  }
  /// Calls a runtime function that only computes its results.
  Tensors compute(StringRef function, ArrayRef<Tensor> inputs, ArrayRef<Expr> numbers,
                  ArrayRef<Tensor> results, ArrayRef<std::string> texts = {});
  /// Calls one that has an effect.
  Tensors invoke(StringRef function, ArrayRef<Tensor> inputs, ArrayRef<Expr> numbers,
                 ArrayRef<Tensor> results, ArrayRef<std::string> texts = {});

  // Control flow. The types are those of the tensors that cross the regions' edges.
  using Step = function_ref<Tensors(ArrayRef<Tensor>)>;
  Tensors branch(const Expr &condition, ArrayRef<Type> types, function_ref<Tensors()> then,
                 function_ref<Tensors()> otherwise);
  void when(const Expr &condition, function_ref<void()> then);
  Tensors loopWhile(ArrayRef<Tensor> initial, ArrayRef<Type> types,
                    function_ref<Expr(ArrayRef<Tensor>)> condition, Step body);
  Tensors loop(const Expr &from, const Expr &to, ArrayRef<Tensor> initial, ArrayRef<Type> types,
               function_ref<Tensors(const Expr &, ArrayRef<Tensor>)> body);

  /// A value of decomposed code.
  Tensor wrap(Value value);
  /// The values that stand for tensors of these types, with a complex one as two; and the reverse.
  SmallVector<Value> cross(ArrayRef<Tensor> tensors, ArrayRef<Type> types);
  Tensors receive(ValueRange values, ArrayRef<Type> types);

  bool hasFailed = false;
  /// Whether a tape is open.
  bool isRecording = false;
  /// Whether an axis that is searched may be required to have fewer than 2^31 elements.
  bool hasShortAxes = false;

private:
  Tensors createResults(ArrayRef<Tensor> results,
                        function_ref<Operation *(TypeRange, ValueRange)> build);

  template <typename Argument>
  auto asArgument(const Argument &argument) {
    if constexpr (std::is_base_of_v<Tensor, Argument>)
      return argument.value;
    else if constexpr (std::is_same_v<Argument, Tensors>)
      return llvm::map_to_vector(argument, [](const Tensor &x) { return x.value; });
    else if constexpr (std::is_same_v<Argument, Exprs>)
      return e->values(argument);
    else
      return argument;
  }

  /// The greatest of some sizes that are each that or 1.
  struct Stretch {
    SmallVector<Value> sizes;
    Value result;
  };
  Expr broadcastSize(const Expr &a, const Expr &b, function_ref<void(const Expr &)> check);
  Value crossReal(const Tensor &x, Type type);

  MLIRContext *context;
  Operation *verified = nullptr;
  Emitter *e = nullptr;
  SmallVector<Stretch> stretches;
};

/// With `?` for each size that is not a literal.
Type typeOf(const Tensor &x);
SmallVector<Type> typesOf(ArrayRef<Tensor> tensors);
/// The type of each IR value of a tensor of this type.
Type storageOf(Type type);

/// The elements of a small integer tensor, if they are scalars in the IR.
std::optional<Exprs> knownElements(const Tensor &x);
/// The reverse.
Tensor fromElements(const Tensor &like, ArrayRef<Expr> elements);

} // namespace piton::nd
