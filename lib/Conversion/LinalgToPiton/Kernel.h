// A group of fused ops: formulas for elements, over one set of loops.
#pragma once

#include "Polynomial.h"
#include "piton/Dialect/ND/IR/CoreOps.h"

#include <deque>

namespace piton::nd {

using CounterList = SmallVector<Counter, 4>;

/// A scalar that depends on some of a kernel's counters.
struct Node {
  enum Kind : uint8_t {
    Read,     ///< `source` at `index`, before it is known whether that is computed or loaded.
    Same,     ///< Its operand: a read that was computed in place.
    Load,     ///< `source` at `place`, plus each operand times that entry of `index`.
    Scalar,   ///< `source`, from outside the kernel.
    Constant, ///< `constant`.
    Index,    ///< `place`.
    Apply,    ///< `op` on the operands.
    Combine,  ///< `combiner` on two operands.
    Reduce,   ///< `combiner` on its operand, all along the row `row`.
    Product,  ///< The matrix product of two loads.
  };

  Kind kind;
  Type type;
  SmallVector<Node *, 2> operands = {};
  Value source = {};
  Polynomials index = {};
  Polynomial place = {};
  TypedAttr constant = {};
  Operation *op = nullptr;
  vector::CombiningKind combiner = {};
  int row = -1;

  /// Of a read: `index` is one row-major position, which could not be split into axes.
  bool isFlat = false;
  /// Of a read: a matrix product needs it to stay a load; it feeds a reduction.
  bool isDirect = false, isReduced = false;

  /// Set by `Kernel::finish`. The phase is the number of reductions that must come first.
  Counters uses = {};
  int phase = -1;
};

struct Store {
  Value tensor;
  Node *value;
  Polynomial place;
  bool adds = false;
};

/// For each value of the `outer` counters, a kernel passes over its `rows` as often as its
/// reductions need. Without reductions, all its counters are outer.
struct Kernel {
  explicit Kernel(Operation *root) : root(root) {}

  Node *add(Node node) { return &nodes.emplace_back(std::move(node)); }
  Counter addCounter(const Polynomial &size);
  /// An index that runs over a shape, with a new counter for each size but 1.
  Polynomials sweep(ArrayRef<Polynomial> shape, CounterList &counters);
  Polynomial countOf(const Counters &counters) const;
  /// The row-major position within these counters.
  Polynomial positionIn(ArrayRef<Counter> counters) const;
  /// The row that has one of these counters, or -1.
  int rowOf(const Counters &counters) const;

  /// Whether values that depend on just these counters can be, or are, computed once for each row.
  bool admitsOuter(const Counters &counters) const;
  void setOuter(const Counters &counters);
  /// Makes a read of a reshaped tensor read the reshape's operand. It may split counters for that.
  void seeThroughReshape(Node &read, Value operand, Symbols &symbols);
  /// Turns the remaining reads into loads, and works out what each node depends on.
  void finish(Symbols &symbols);

  /// The last of its ops, where it runs.
  Operation *root;
  std::deque<Node> nodes;
  SmallVector<Store, 1> stores;
  /// By counter.
  Polynomials sizes;
  /// `whole` runs over the root's elements.
  CounterList whole, outer;
  SmallVector<CounterList, 1> rows;

  /// The product's own counters: those of the batch, and then the rows, columns and inner axis.
  Node *product = nullptr;
  CounterList productCounters;

  /// Whether a reduction feeds a later pass; whether one runs across the order of memory.
  bool hasPhases = false, hasColumns = false;
  /// Roughly, in instructions for one element.
  int64_t cost = 0;
  /// The nodes that the stores need, with operands first.
  SmallVector<Node *> order;

private:
  enum class Outcome : uint8_t { Done, Retry, Failed };
  Outcome unflatten(Polynomial position, ArrayRef<Polynomial> shape,
                    MutableArrayRef<Polynomial> index);
  Outcome confine(const Polynomial &low, const Polynomial &size);
  void split(Counter counter, const Polynomial &inner, const Polynomial &outer);
  Node *resolve(Node *node, Symbols &symbols);
};

Counters setOf(ArrayRef<Counter> counters);
Counters countersOf(ArrayRef<Polynomial> index);
/// The tensor whose memory a reshaped one shares.
Value originOf(Value tensor);
/// Calls `visit` on the origin of each tensor or stack whose contents an op, or one in it, uses.
void forEachInput(Operation *op, function_ref<void(Value)> visit);
/// Whether an op is computed only as part of a kernel, or not at all.
bool isFusible(Operation *op);

struct FusionOptions {
  bool plain = false, remarks = false;
};

/// The kernels of a block, by the op at which each runs.
using Kernels = DenseMap<Operation *, std::unique_ptr<Kernel>>;
Kernels fuse(Block &block, Symbols &symbols, FusionOptions options);

} // namespace piton::nd
