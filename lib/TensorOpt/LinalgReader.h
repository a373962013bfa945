// Reads a `linalg` op: what kind it is, what it costs, and how to compute one of its elements.
#pragma once

#include "piton/TensorOpt/LoopNest.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::kernel {

/// How a reduction's body joins each element's term to the result so far.
struct Combiner {
  /// Nothing unless that is one op, of a kind whose order does not matter.
  static std::optional<Combiner> of(linalg::LinalgOp reduction);
  bool isIdentity(Value start) const;

  Operation *op;
  vector::CombiningKind kind;
  TypedAttr identity;
  Value term;
};

class LinalgReader {
public:
  /// Takes a read of a tensor or a gather, and gives its node.
  using AddRead = function_ref<Node *(Node)>;

  /// Fails, with an error at the op, unless it knows all that the op does.
  static FailureOr<LinalgReader> of(linalg::LinalgOp op, Symbols &symbols);
  /// What `of` would fail on, or an empty string.
  static StringRef whyUnknown(linalg::GenericOp op);

  /// Makes a read of the op's result compute its element.
  void expand(LoopNest &nest, Node &read, AddRead addRead) const;

  Value result() const { return op->getResult(0); }
  /// Whether a value of the body is a polynomial of the loops.
  bool isLinear(Value value) const;
  /// Whether it has an index that is not.
  bool isGather(tensor::ExtractOp extract) const;

  enum Kind : uint8_t {
    View, ///< It copies elements, or makes them from nothing.
    Map,  ///< It computes each element from a few others; a short reduction is one too.
    Reduction,
    Product,
  };
  Kind kind = Map;
  /// For one element.
  int64_t cost = 0;
  /// Whether each element is one of another tensor.
  bool copiesElements = false;
  /// Whether it needs only an element's row-major position.
  bool takesFlatIndex = true;
  /// Whether a reduction runs along its input's memory.
  bool reducesLastAxis = false;
  /// The sizes of the loops that it reduces.
  Polynomials reducedSizes;
  /// Of a product's result. The last axis is that of its columns.
  SmallVector<int64_t, 2> batchAxes, rowAxes;
  /// The operand of a product that has the result's rows.
  unsigned leftFactor = 0;

private:
  friend class BodyReader;
  LinalgReader(linalg::LinalgOp op, Symbols &symbols) : op(op), symbols(&symbols) {}

  // Each gives what it does not know, or an empty string.
  StringRef read();
  StringRef readLoops();
  StringRef readBody();
  StringRef readResult();
  void noteIfLinear(Operation &scalar);
  void classify();
  bool findFactors();

  Polynomials loopsAt(ArrayRef<Polynomial> index, ArrayRef<Polynomial> reducedIndex) const;
  Node *evaluate(LoopNest &nest, ArrayRef<Polynomial> loops, const Node &read,
                 AddRead addRead) const;
  Node *unroll(LoopNest &nest, const Node &read, AddRead addRead) const;
  Node *addTerm(LoopNest &nest, Node *total, Node *next) const;
  Node *reduce(LoopNest &nest, const Node &read, AddRead addRead) const;
  Node *multiply(LoopNest &nest, AddRead addRead) const;

  Operation *op;
  Symbols *symbols;
  Block *body = nullptr;
  SmallVector<AffineMap> maps;
  /// By the op's own loops.
  Polynomials loopSizes;
  SmallVector<bool> isReduced;
  /// The body's linear values, and whether each depends on a loop.
  DenseMap<Value, bool> linearValues;
  /// What the body gives for one element, before a reduction combines it.
  Value term;
  vector::CombiningKind combiner = {};
};

/// The read in an `scf.if` that either reads an element or gives a value from outside; or null.
tensor::ExtractOp conditionalReadIn(Operation *op);

/// An `index` or an `i64`, which polynomials stand for.
inline bool isWord(Value value) {
  return value.getType().isIndex() || value.getType().isInteger(64);
}

} // namespace piton::kernel
