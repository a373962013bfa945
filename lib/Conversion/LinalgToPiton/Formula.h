// Turns a `linalg` op into nodes of a kernel.
#pragma once

#include "Kernel.h"

namespace piton::nd {

/// What fusion needs to know of a `linalg` op, and how to compute one of its elements.
class Formula {
public:
  /// Gives the node for a read, which it takes over.
  using Reader = function_ref<Node *(Node)>;

  Formula(Operation *op, Symbols &symbols);

  /// Makes `read` compute its element.
  void expand(Kernel &kernel, Node &read, Reader reader) const;

  enum Kind : uint8_t {
    View, ///< It copies elements, or makes them from nothing.
    Map,  ///< It computes each element from a few others; a short reduction is one too.
    Reduction,
    Product,
  };
  Kind kind = Map;
  /// Roughly, in instructions for one element.
  int64_t cost = 0;
  /// Whether it needs only an element's row-major position.
  bool takesFlatIndex = true;
  /// Whether a reduction runs along its input's memory.
  bool reducesLastAxis = false;
  /// The sizes of the loops that it reduces.
  Polynomials reduced;

private:
  Node *evaluate(Kernel &kernel, ArrayRef<Polynomial> loops, const Node &read, Reader reader) const;
  Polynomials loopsAt(ArrayRef<Polynomial> index, ArrayRef<Polynomial> reducedIndex) const;
  Node *unroll(Kernel &kernel, const Node &read, Reader reader) const;
  Node *reduce(Kernel &kernel, const Node &read, Reader reader) const;
  Node *multiply(Kernel &kernel, Reader reader) const;

  Operation *op;
  Symbols &symbols;
  SmallVector<AffineMap> maps;
  SmallVector<bool> isReduced;
  /// What the body gives for one element, before a reduction combines it.
  Value term;
  vector::CombiningKind combiner = {};
};

/// Roughly, in instructions.
int64_t costOf(Operation *scalarOp);
/// That of a math function, or an integer division.
inline constexpr int64_t kSlowOpCost = 16;

} // namespace piton::nd
