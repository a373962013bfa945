// Writes a loop nest as loops over tiles in local memory.
#pragma once

#include "KernelWriter.h"
#include "piton/TensorOpt/Tiling.h"

namespace piton::device {

/// The part of a loop that a tile has. Where it starts is in `NestWriter::indices`.
struct Run {
  Loop loop = kNoLoop;
  Expr count = 1;
  int64_t most = 1;
  /// Whether a row's pitch follows `count`, and not `most`.
  bool isTight = false;
};

/// The two runs of a matrix. A single row or column has only `across`.
struct Extent {
  Run down, across;
};

class NestWriter {
public:
  NestWriter(KernelWriter &writer, LoopNest &nest);
  void write();

private:
  /// A loop's body. Each value is made in the outermost one that has all its loops.
  struct Scope {
    Scope(Block *block, const LoopSet &loops, const Extent &extent)
        : block(block), loops(loops), extent(extent) {}

    Block *block;
    LoopSet loops;
    Extent extent;
    DenseMap<const Node *, Source> tiles;
    DenseMap<const Node *, Expr> scalars;
    SmallVector<std::pair<Port, Value>> held;
  };

  // NestWriter.cpp: loops and arithmetic.
  void findOwners();
  void inScope(const LoopSet &loops, const Extent &extent, function_ref<void()> body);
  Run runOf(Loop loop, const Expr &start, const Expr &count, int64_t most);
  Expr sizeOf(Loop loop) { return loop == kNoLoop ? 1 : writer.evaluate(nest.sizes[loop]); }
  Expr countOf(ArrayRef<Loop> loops) { return writer.evaluate(nest.countOf(kernel::setOf(loops))); }
  void setIndices(ArrayRef<Loop> loops, Expr position);
  Expr positionOf(const Polynomial &position);
  void writeTile();
  void writeSweep(const kernel::Sweep &sweep);
  void findSearches();
  Source fold(Node *reduction);
  Scope &scopeOf(const Node *node);
  void moveTo(const Scope &scope);
  Extent extentOf(const LoopSet &loops) const;
  Area areaOf(const Extent &extent);
  Expr scalarOf(Node *node);
  Source tileOf(Node *node, Destination dst = {});
  Source sourceFor(Node *node, const LoopSet &user);
  void compute(Node *root, const LoopSet &loops, Destination dst, Type type,
               function_ref<Expr(const Expr &)> finish = {});
  Expr apply(const Node &node, ArrayRef<Expr> operands);
  Source countAlong(const Node &index);

  // Transfers.cpp: loads and stores.
  Expr stepOf(const Polynomial &position, const Run &run);
  Source load(Node *node, const Extent &extent, Scope &scope, Destination dst = {});
  Value stage(Node *node, Scope &scope, const Area &area, function_ref<void(Value)> fill);
  Source loadRows(Node *node, const Extent &extent, Scope &scope);
  void loadByGather(Node *node, const Extent &extent, Scope &scope, Value dst);
  void loadInScalars(Node *node, const Extent &extent, Value dst);
  Expr gatheredOffset(Node *node, const Extent &extent, const Expr &row, const Expr &column);
  void store(const kernel::Store &store);
  void storeSpread(const kernel::Store &store, const Extent &extent, const GlobalRows &rows);
  void copyOut(const kernel::Store &store, const GlobalRows &rows, Value local, const Area &area);

  // Product.cpp.
  Source multiply();
  void padDepth(Value left, Value right, const Area &leftArea, const Area &rightArea);

  KernelWriter &writer;
  LtBuilder &e;
  LoopNest &nest;
  Layout layout;
  /// Whether one scope serves all sweeps.
  bool keepsRows;
  /// The loops that tiles run along.
  LoopSet tileLoops;
  /// The nodes that the scalar unit computes, once for a tile.
  DenseSet<const Node *> scalarNodes;
  /// The nodes that are computed within the one `piton.local_map` that needs them.
  DenseSet<const Node *> inlined;
  /// For each reduction that finds where a row has its maximum or minimum, the one that finds that.
  DenseMap<const Node *, Node *> searches;
  Exprs indices;
  std::deque<Scope> scopes;
};

} // namespace piton::device
