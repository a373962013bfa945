// A kernel, read as one nest of loops with a formula for each element that it stores.
//
// It is an analysis of a `piton.kernel`, which holds nothing that the kernel's ops do not say.
#pragma once

#include "piton/Dialect/Piton/IR/KernelOps.h"
#include "piton/TensorOpt/Polynomial.h"

#include <deque>

namespace piton::kernel {

using LoopList = SmallVector<Loop, 4>;

/// A scalar that depends on some of a nest's loops.
struct Node {
  enum Kind : uint8_t {
    Read,        ///< `source` at `index`, before it is known whether that is computed or loaded.
    Same,        ///< Its operand: a read that is computed in place.
    Load,        ///< `source` at `position`, plus each operand times that entry of `index`.
    Scalar,      ///< `source`, which is the same for all elements.
    Constant,    ///< `constant`.
    Index,       ///< `position`.
    Apply,       ///< `op` on the operands.
    Combine,     ///< `combiner` on two operands; with none, its identity.
    MultiplyAdd, ///< The product of its first two operands, plus the third. It may round once.
    Choose,      ///< Its second operand if its first is true, and otherwise its third.
    Reduce,      ///< `combiner` on its operand, all along the row `row`.
    Product, ///< The matrix product of two loads, perhaps widened, whose elements `op` multiplies.
  };

  Kind kind;
  Type type;
  SmallVector<Node *, 2> operands = {};
  Value source = {};
  Polynomials index = {};
  /// In elements, and in row-major order.
  Polynomial position = {};
  TypedAttr constant = {};
  Operation *op = nullptr;
  vector::CombiningKind combiner = {};
  int row = -1;

  /// Of a read or a load: where this is false, its index may be out of bounds, and it is not used.
  Node *mask = nullptr;
  /// Of a read: `index` is one row-major position, which could not be split into axes.
  bool isFlat = false;
  /// Of a read: it feeds a matrix product, and so must stay a load; it feeds a reduction.
  bool isFactor = false, isReduced = false;

  /// The loops that it depends on, and how many reductions must be done before it is known.
  /// `LoopNest::finish` sets both.
  LoopSet uses = {};
  int depth = -1;
};

struct Store {
  Value tensor;
  Node *value;
  Polynomial position;
  bool adds = false;
};

/// Both factors depend on the depth. Only the left one depends on the rows, and only the right one
/// on the columns.
struct ProductLoops {
  bool contains(Loop loop) const {
    return loop == columns ||
           llvm::is_contained(llvm::concat<const Loop>(batch, rows, depth), loop);
  }

  LoopList batch, rows, depth;
  Loop columns = kNoLoop;
};

/// For each index of its outer loops, a nest sweeps its rows as often as its reductions need.
/// Without reductions there are no rows, and all its loops are outer.
struct LoopNest {
  explicit LoopNest(Symbols &symbols) : symbols(symbols) {}

  Node *add(Node node) { return &nodes.emplace_back(std::move(node)); }
  Loop addLoop(const Polynomial &size);
  /// Adds a loop for each size but 1, and gives the index that they run over.
  Polynomials addLoops(ArrayRef<Polynomial> shape, LoopList &loops);
  Polynomial countOf(const LoopSet &loops) const;
  /// The row-major position within these loops.
  Polynomial positionIn(ArrayRef<Loop> loops) const;
  /// The loops within which it is that, if there are any.
  std::optional<LoopList> loopsOfPosition(const Polynomial &position) const;
  /// That of a read in its tensor.
  Polynomial positionOfRead(const Node &read) const;
  /// The row that has one of these loops, or -1.
  int rowOf(const LoopSet &loops) const;
  /// Whether it is a load that takes neighbouring elements along a loop.
  bool isDense(const Node *node, Loop loop) const;

  /// Whether values that depend on just these loops can be, or are, computed once for each row.
  bool admitsOuter(const LoopSet &loops) const;
  void setOuter(const LoopSet &loops);
  /// Only if it has a product.
  Node *leftFactor() const { return product->operands[0]; }
  Node *rightFactor() const { return product->operands[1]; }
  /// Makes a read of a reshaped tensor read the reshape's input. It may split loops for that.
  void seeThroughReshape(Node &read, Value input);
  /// Turns the remaining reads into loads, and works out what each node depends on.
  void finish();

  Symbols &symbols;
  std::deque<Node> nodes;
  /// The nodes that the stores need, with operands first.
  SmallVector<Node *> order;
  /// The first is that of the kernel's last op.
  SmallVector<Store, 1> stores;

  /// By loop.
  Polynomials sizes;
  /// Those that run over the elements of the first store.
  LoopList resultLoops;
  LoopList outerLoops;
  /// Each row is a list of inner loops.
  SmallVector<LoopList, 1> rows;

  /// A product has loops of its own. The outer loops run over its batch, rows and columns in turn.
  Node *product = nullptr;
  ProductLoops productLoops;

  /// Whether a reduction feeds a later sweep; whether one runs across the order of memory.
  bool hasSeveralSweeps = false, reducesColumns = false;
  /// For one element.
  int64_t cost = 0;

private:
  enum class Outcome : uint8_t { Done, Retry, Failed };
  Outcome unflatten(Polynomial position, ArrayRef<Polynomial> shape,
                    MutableArrayRef<Polynomial> index);
  Outcome confine(const Polynomial &low, const Polynomial &size);
  void split(Loop loop, const Polynomial &innerSize, const Polynomial &outerSize);
  Node *resolve(Node *node);
};

LoopSet setOf(ArrayRef<Loop> loops);
LoopSet loopsOf(ArrayRef<Polynomial> index);

/// Which of its kernel's arguments a load reads.
inline unsigned argumentOf(const Node *load) {
  return cast<BlockArgument>(load->source).getArgNumber();
}

/// On a `linalg.generic` that only widens floats: a matrix product may read through it.
inline constexpr StringLiteral kWidensFactorAttr = "widens_factor";

/// Whether it takes its elements in an order of its own, as a scan does. Such an op is a kernel by
/// itself, and has no loop nest.
bool worksInOrder(Operation *op);
/// The op that gives a kernel's first result, or null.
inline Operation *rootOf(FusedKernelOp kernel) { return kernel.getYielded()[0].getDefiningOp(); }

/// Gives null, after an error, if the kernel's ops do not make one nest. With `isPlain`, a root
/// that is a matrix product is read as any other reduction. `mayWiden` admits widened factors.
std::unique_ptr<LoopNest> readLoopNest(FusedKernelOp kernel, Symbols &symbols, bool isPlain = false,
                                       bool mayWiden = false);

} // namespace piton::kernel
