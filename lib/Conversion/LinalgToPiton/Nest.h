// A kernel's loops, and the code for its nodes inside them.
#pragma once

#include "Storage.h"

namespace piton::nd {

class Nest {
public:
  /// Where a load, an index or a store stands: the start, plus each counter times its step.
  struct Walk {
    Address base;
    Expr start;
    Exprs steps;
  };

  /// Merges neighbouring loops that all walks take as one, at run time if it must.
  Nest(Kernel &kernel, Storage &storage);

  /// Runs `body` on each tile of some counters, with `at` at its start and the tile's lengths, on
  /// as many threads as pay. `work` is that of one tile. `prepare` runs before a thread's tiles.
  void forEachTile(ArrayRef<Counter> counters, ArrayRef<Expr> tile, const Expr &work,
                   function_ref<void()> prepare, function_ref<void(ArrayRef<Expr>)> body);
  /// Runs `body` for `length` values of a counter, from where it stands; once for no counter.
  void advance(Counter counter, const Expr &length, function_ref<void()> body);
  /// Sets counters from a row-major position within them.
  void moveTo(ArrayRef<Counter> counters, Expr position);
  Expr positionIn(ArrayRef<Counter> counters) const;
  Expr countOf(ArrayRef<Counter> counters) const;
  /// The lesser size of two counters, as far as it is known now.
  int64_t shortestOf(Counter a, Counter b) const {
    return std::min(sizes[a].constant().value_or(INT64_MAX),
                    sizes[b].constant().value_or(INT64_MAX));
  }
  /// A counter for loops of the emitter's own.
  Counter addCounter(const Expr &size);

  /// Runs `body` for `count` lanes of a counter, and combines what it gives.
  Exprs runLanes(Counter counter, const Expr &count, ArrayRef<vector::CombiningKind> kinds,
                 function_ref<Exprs()> body);
  /// In `runLanes`, for the lane; elsewhere, where the counters stand.
  Expr valueOf(Node *node);
  /// All values are computed before any is stored, since a store may replace an input.
  void write(ArrayRef<const Store *> stores);
  /// In `runLanes`: if `node` loads neighbouring elements, fetches those `bytesAhead` further on.
  void prefetch(Node *node, function_ref<Expr()> bytesAhead);
  /// After the counters have moved, inside `runLanes` too.
  void forget() { values.clear(); }
  /// Builds before the loop over lanes, if there is one.
  Address outside(function_ref<Address()> build);

  const Walk &walkOf(const void *nodeOrStore) const { return walks.at(nodeOrStore); }
  Address addressOf(const void *nodeOrStore, Type element);
  /// Whether a load takes neighbouring elements along a counter.
  bool isDense(const Node *load, Counter counter) const;
  /// Roughly, the instructions for one element.
  Expr workFor(const Expr &elements) const;
  /// A length for pieces of a loop, which divides it if it can.
  static int64_t pieceOf(const Expr &size, int64_t about);

  Kernel &kernel;
  Storage &storage;
  Emitter &e;
  CounterList outer;
  SmallVector<CounterList, 1> rows;
  /// By counter: its size, and where it stands.
  Exprs sizes, at;
  /// The nodes whose value is known; those whose lanes lie ready in memory, and in what type.
  DenseMap<Node *, Expr> known;
  DenseMap<Node *, std::pair<Address, Type>> staged;

private:
  void addWalk(const void *key, const Polynomial &place, Address base);
  void merge(CounterList &counters);
  Expr positionOf(const Walk &walk) const;
  Expr compute(Node *node);
  Expr load(Node *node);
  Expr laneOffsets(const Expr &step, Value tensor, Type element, const Expr &extra = 0);

  DenseMap<const void *, Walk> walks;
  DenseMap<Node *, Expr> values;
  Counter lane = kNoCounter;
  /// The loop over lanes that is being built.
  Block *laneBody = nullptr;
};

void emitMap(Nest &nest);
void emitReductions(Nest &nest);
void emitProduct(Nest &nest);

/// Writes the transpose of a matrix of `rows` by `columns`. The strides are bytes between rows.
/// It is quickest if neither side is less than `shortest`.
void transposeTile(Storage &storage, Type element, const Address &from, const Expr &fromStride,
                   const Address &to, const Expr &toStride, const Expr &rows, const Expr &columns,
                   int64_t shortest);

} // namespace piton::nd
