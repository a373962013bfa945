// Builds the loops of a nest, and the code for its nodes inside them.
#pragma once

#include "KernelContext.h"
#include "piton/TensorOpt/Tiling.h"

namespace piton::kernel {

class NestEmitter {
public:
  /// Where a load, an index or a store stands: the start, plus each loop's index times its step.
  struct Walk {
    Address base;
    Expr start;
    Exprs steps;
  };

  /// It merges the loops that turn out to be one only at run time.
  NestEmitter(const LoopNest &nest, KernelContext &context);

  //===--- Loops ---===//

  /// Runs `body` on each tile of some loops, with `at` at its start and the tile's lengths, on as
  /// many threads as pay. `work` is that of one tile. `prepare` runs before a thread's tiles.
  void forEachTile(ArrayRef<Loop> loops, ArrayRef<Expr> tile, const Expr &work,
                   function_ref<void()> prepare, function_ref<void(ArrayRef<Expr>)> body);
  /// Runs `body` for `length` indices of a loop, from where it stands; once for no loop.
  void advance(Loop loop, const Expr &length, function_ref<void()> body);
  /// Runs `body` for `count` lanes of a loop, and combines what it gives.
  Exprs reduceLanes(Loop loop, const Expr &count, ArrayRef<vector::CombiningKind> kinds,
                    function_ref<Exprs()> body);
  void runLanes(Loop loop, const Expr &count, function_ref<void()> body);
  /// Builds ahead of the loop over lanes, if there is one.
  template <typename Build>
  auto outsideLanes(Build build) {
    OpBuilder::InsertionGuard restore(e);
    if (laneBody)
      e.setInsertionPoint(laneBody->getParentOp());
    return build();
  }

  /// Sets loops from a row-major position within them.
  void moveTo(ArrayRef<Loop> loops, Expr position);
  Expr positionIn(ArrayRef<Loop> loops) const;
  Expr countOf(ArrayRef<Loop> loops) const;
  /// Adds a loop that no load or store depends on.
  Loop addLoop(const Expr &size);
  /// Roughly, the instructions for so many elements.
  Expr workFor(const Expr &elements) const;
  /// The rows of a tile along a loop, if each has `length` elements. The schedule has so many rows
  /// of so many elements; rows that turn out shorter at run time are made up for.
  Expr rowsOfTile(Loop loop, const Expr &length) const;

  //===--- Nodes ---===//

  /// In a loop over lanes, for the lane; elsewhere, where the loops stand.
  Expr valueOf(Node *node);
  /// All values are computed before any is stored, since a store may replace an input.
  void write(ArrayRef<const Store *> stores);
  /// Those that no row has, which are all of them if there are no rows.
  void writeOutsideRows();
  /// In a loop over lanes: if `node` loads neighbouring elements, fetches those further on.
  void prefetch(Node *node, function_ref<Expr()> bytesAhead);
  /// Call it after the loops have moved.
  void forgetValues() { values.clear(); }

  const Walk &walkOf(const void *nodeOrStore) const { return walks.at(nodeOrStore); }
  Address addressOf(const void *nodeOrStore, Type element);

  const LoopNest &nest;
  KernelContext &context;
  Emitter &e;
  /// By loop: its size, and its index.
  Exprs sizes, at;
  /// The nodes whose value is known; those whose lanes lie ready in memory, and in what type.
  DenseMap<Node *, Expr> known;
  DenseMap<Node *, std::pair<Address, Type>> staged;

private:
  void addWalk(const void *key, const Polynomial &position, Address base);
  void forEachRunOfPart(ArrayRef<Loop> loops, function_ref<void(ArrayRef<Expr>)> body);
  void mergeAtRunTime(ArrayRef<Loop> loops);
  Expr positionOf(const Walk &walk) const;
  bool variesByLane(const Node *node) const { return lanes != kNoLoop && node->uses[lanes]; }
  Expr compute(Node *node);
  Expr load(Node *node);
  Expr laneOffsets(const Expr &step, Value tensor, Type element, const Expr &extra = 0);

  DenseMap<const void *, Walk> walks;
  DenseMap<Node *, Expr> values;
  /// The loop that the lanes run along, and the block that is being built for them.
  Loop lanes = kNoLoop;
  Block *laneBody = nullptr;
};

void emitNest(const LoopNest &nest, KernelContext &context);

void emitElementwise(NestEmitter &loops);
void emitRows(NestEmitter &loops);
void emitColumns(NestEmitter &loops);
void emitMatmul(NestEmitter &loops);

/// The type in which the partial results of a reduction are combined: f64 for a sum of f32.
Type totalType(const Node *reduction);

} // namespace piton::kernel
