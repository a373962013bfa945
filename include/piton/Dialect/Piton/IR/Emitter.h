// Builds loops, memory accesses and guards from `Expr`s.
#pragma once

#include "piton/Dialect/Piton/IR/Expr.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"

namespace piton {

using Exprs = SmallVector<Expr, 4>;

/// The product of some sizes.
Expr countOf(ArrayRef<Expr> shape);

/// A byte of a buffer.
struct Address {
  Value buffer;
  Expr offset = 0;
  /// Whether the rest of a data block may be read with it; see `piton.read`.
  bool padded = false;

  Address operator+(const Expr &bytes) const { return {buffer, offset + bytes, padded}; }
};

/// An error message and a hint on what to write instead, in which `{0}`, `{1}`... stand for the
/// arguments, and `{0x}`... for numbers in hexadecimal.
struct Message {
  using Argument = std::variant<Expr, StringRef, Type>;

  StringRef text, hint;
  SmallVector<Argument, 4> arguments = {};

  /// Fills in what is known now. Run-time numbers are added to `values`, and renumbered to match.
  std::string render(StringRef format, Exprs &values) const;
};

class Emitter : public ImplicitLocOpBuilder {
public:
  /// Builds before `op`, in its name.
  explicit Emitter(Operation *op) : ImplicitLocOpBuilder(namedLocation(op), op) {}
  Emitter(const Emitter &) = delete;
  Emitter &operator=(const Emitter &) = delete;

  /// An `index` becomes an `i64`.
  Expr operator()(Value value);
  /// A value of this type, broadcast if need be. By default a literal is `i1`, `i64` or `f32`.
  Value value(const Expr &expr, Type type = {});
  SmallVector<Value> values(ArrayRef<Expr> exprs);
  Expr typed(const Expr &expr, Type type) { return {*this, value(expr, type)}; }
  Value index(const Expr &expr);
  Type bufferType() { return BufferType::get(getContext()); }

  template <typename Op, typename... Arguments>
  Expr make(Arguments &&...arguments) {
    return {*this, createOrFold<Op>(std::forward<Arguments>(arguments)...)};
  }

  // Control flow. What literals decide is decided now.
  void loop(const Expr &from, const Expr &to, const Expr &step, function_ref<void(Expr)> body);
  Exprs loop(const Expr &from, const Expr &to, const Expr &step, ArrayRef<Expr> initial,
             function_ref<Exprs(Expr, ArrayRef<Expr>)> body);
  Exprs loopWhile(ArrayRef<Expr> initial, function_ref<Expr(ArrayRef<Expr>)> condition,
                  function_ref<Exprs(ArrayRef<Expr>)> body);
  void when(const Expr &condition, function_ref<void()> then, function_ref<void()> otherwise = {});
  /// `then()` if the condition holds, and `otherwise` if not.
  Exprs branch(const Expr &condition, function_ref<Exprs()> then, ArrayRef<Expr> otherwise);

  /// Calls `body(begin, end)` on ranges that cover 0 to `count`, perhaps on several threads. `work`
  /// is roughly the instructions that one item takes.
  void parallel(const Expr &count, const Expr &work, function_ref<void(Expr, Expr)> body);

  // Vectors. A width of 1 means a scalar.
  static Type widen(Type element, int64_t width);
  Expr iota(Type element, int64_t width);
  Expr shuffle(const Expr &a, const Expr &b, int64_t width, function_ref<int64_t(int64_t)> source);
  Expr slice(const Expr &vector, int64_t first, int64_t width);
  /// Joins a power of two of vectors.
  Expr concat(ArrayRef<Expr> vectors);
  /// Of a square of vectors, whose side is a power of two.
  Exprs transpose(ArrayRef<Expr> square);
  Expr extract(const Expr &vector, const Expr &position);
  Expr reduce(vector::CombiningKind kind, const Expr &vector);
  /// `a` is a result so far, which started as the identity.
  Expr combine(vector::CombiningKind kind, const Expr &a, const Expr &b);
  Expr identity(vector::CombiningKind kind, Type type);
  Expr any(const Expr &mask) { return bitsOfMask(mask) != 0; }
  /// The low bits of an integer, one for each lane; and the reverse.
  Expr maskOfBits(const Expr &bits, int64_t width);
  Expr bitsOfMask(const Expr &mask);
  /// True in the lanes below `count`, which may be any number.
  Expr prefixMask(const Expr &count, int64_t width);

  // Memory. 16-bit floats move as integers, so that no bit changes on the way.
  Address alloc(const Expr &bytes);
  /// A buffer whose address no op keeps.
  Address temporary(const Expr &bytes);
  /// The buffer that starts at an address.
  Value pointer(const Address &at) { return AdvanceOp::create(*this, at.buffer, value(at.offset)); }
  Address scratch(int64_t bytes);
  Expr load(Type type, const Address &at, const Expr &mask = true, const Expr &index = {});
  void store(const Expr &stored, const Address &at, const Expr &mask = true,
             const Expr &index = {});
  void storeCompressed(const Expr &stored, const Address &at, const Expr &mask);
  void prefetch(const Address &at, int64_t laneBytes = 0) {
    PrefetchOp::create(*this, at.buffer, value(at.offset), laneBytes);
  }

  // Loops over lanes.
  LanesOp lanes(const Expr &count, int64_t period, function_ref<void()> body);
  Expr reduceLanes(const Expr &count, int64_t period, vector::CombiningKind kind,
                   function_ref<Expr()> body);
  Exprs reduceLanes(const Expr &count, int64_t period, ArrayRef<vector::CombiningKind> kinds,
                    function_ref<Exprs()> body);
  /// `body` takes the repeat's number and its count of lanes.
  void eachRepeat(LanesOp loop, function_ref<void(Expr, Expr)> body);
  Expr laneIndex(unsigned width) { return make<LaneIndexOp>(getIntegerType(width)); }
  Expr active(const MaskBits &mask);
  Expr read(Type type, const Address &at, ArrayRef<Expr> strides = {}, const Expr &mask = true);
  void write(const Expr &written, const Address &at, ArrayRef<Expr> strides = {},
             const Expr &mask = true);

  // The runtime.
  /// `place` is the byte of global memory that the fault is about, if any.
  void guard(const Expr &holds, StringRef fault, const Message &message, const Address &place = {});
  CallOp call(StringRef callee, ArrayRef<Expr> arguments, ArrayRef<StringRef> texts = {},
              Type result = {});
  /// Ends the run with a fault if the host has asked for that.
  void pollForStop();
  Expr getRegister(abi::Register which);
  void setRegister(abi::Register which, const Expr &content);

private:
  Value maskOrNull(const Expr &mask, Type data);
  Exprs wrap(ValueRange range);
  SmallVector<Value> valuesLike(ArrayRef<Expr> exprs, TypeRange types);
};

} // namespace piton
