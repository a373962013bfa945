// Sizes and indices as formulas, which can be compared and divided without building any IR.
#pragma once

#include "piton/Dialect/Piton/IR/Expr.h"

#include "mlir/IR/Value.h"

#include <bitset>

namespace piton::kernel {

/// The number of one of a kernel's loops. In a polynomial, it stands for the loop's index.
using Loop = int;
inline constexpr Loop kNoLoop = -1, kMostLoops = 256;
using LoopSet = std::bitset<kMostLoops>;

/// A sum of terms: each a number, times some symbols, times at most one loop.
class Polynomial {
public:
  struct Term {
    Loop loop;
    SmallVector<unsigned, 2> symbols;
    int64_t factor;

    bool operator==(const Term &) const = default;
  };

  Polynomial(int64_t number = 0) { add({kNoLoop, {}, number}); }
  explicit Polynomial(const Term &term) { add(term); }
  static Polynomial symbol(unsigned number) { return Polynomial({kNoLoop, {number}, 1}); }
  static Polynomial loop(Loop loop) { return Polynomial({loop, {}, 1}); }

  bool operator==(const Polynomial &) const = default;
  Polynomial operator+(const Polynomial &other) const;
  /// One of the two has no loop.
  Polynomial operator*(const Polynomial &other) const;
  /// By a single term without a loop, if it divides every term.
  std::optional<Polynomial> dividedBy(const Polynomial &divisor) const;

  ArrayRef<Term> terms() const { return sum; }
  std::optional<int64_t> constant() const;
  LoopSet loops() const;
  /// What a loop is multiplied by; for `kNoLoop`, the rest.
  Polynomial stepOf(Loop loop) const;

private:
  void add(const Term &term);

  /// Sorted, and without zeros.
  SmallVector<Term, 1> sum;
};

using Polynomials = SmallVector<Polynomial, 2>;

Polynomial productOf(ArrayRef<Polynomial> sizes);
/// The row-major position of an index.
Polynomial positionOf(ArrayRef<Polynomial> index, ArrayRef<Polynomial> sizes);

/// Names the integers that a function computes at run time.
class Symbols {
public:
  /// A scalar; or with an axis, a tensor's size.
  struct Meaning {
    Value value;
    int64_t axis = -1;
  };

  /// Each is a single term.
  Polynomial of(Value integer);
  Polynomials shapeOf(Value tensor);
  Polynomial countOf(Value tensor) { return productOf(shapeOf(tensor)); }

  const Meaning &meaningOf(unsigned symbol) const { return meanings[symbol]; }
  /// Whether it is a product of symbols that are each 0 or 1, as broadcasting a `?` makes them.
  bool isFlag(const Polynomial &number) const;
  /// Whether any of its symbols is such a one.
  bool hasFlag(const Polynomial &number) const;
  /// Builds a number that has no loop, given the values that its symbols stand for.
  Expr evaluate(const Polynomial &number, function_ref<Expr(Value)> valueOf) const;
  /// A guess at its size, for choosing between ways to compute.
  double estimate(const Polynomial &number) const;

private:
  Polynomial name(Meaning meaning);
  Polynomial analyze(Value integer);
  bool isFlag(unsigned symbol) const;

  SmallVector<Meaning> meanings;
  DenseMap<Value, Polynomial> integers;
  DenseMap<Value, Polynomials> shapes;
};

} // namespace piton::kernel
