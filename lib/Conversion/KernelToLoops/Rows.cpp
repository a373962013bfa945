// The strategies `rows` and `split_rows`, whose lanes run along each row that is reduced.
//
// The order of a sum depends on the shapes alone, so the number of threads never changes a result.

#include "NestEmitter.h"
#include "piton/Codegen/Costs.h"

namespace piton::kernel {

using vector::CombiningKind;

Type totalType(const Node *reduction) {
  bool isSum = reduction->combiner == CombiningKind::ADD && reduction->type.isF32();
  return isSum ? Float64Type::get(reduction->type.getContext()) : reduction->type;
}

namespace {

/// A sweep, with the costly nodes that it saves for later ones, and those that it takes from
/// earlier.
struct PlannedSweep : Sweep {
  SmallVector<Node *> saved = {}, restored = {};
};

class RowEmitter {
public:
  explicit RowEmitter(NestEmitter &loops) : loops(loops), nest(loops.nest), e(loops.e) {
    for (const Sweep &sweep : sweepsOf(nest))
      sweeps.push_back({sweep});
    if (!loops.context.isPlain())
      sumLength = loops.context.schedule.getTile()[1];
  }

  void run() {
    if (loops.context.schedule.getStrategy() == Strategy::SplitRows)
      emitInPieces(sweeps[0]);
    else
      emitWholeRows();
  }

private:
  Expr rowLength(const Sweep &sweep) const { return loops.countOf(nest.rows[sweep.row]); }

  /// A sweep takes from an earlier one what would cost more to compute again than to store and
  /// load.
  void planSaving() {
    constexpr int64_t kLeastSavedCost = 8;
    DenseMap<Node *, int64_t> costs;
    for (Node *node : nest.order) {
      int64_t cost = node->kind == Node::Apply ? costOf(node->op) : 0;
      if (int row = nest.rowOf(node->uses); row >= 0 && node->kind == Node::Load)
        cost = nest.isDense(node, nest.rows[row].back()) || !node->uses[nest.rows[row].back()]
                   ? 0
                   : kLeastSavedCost;
      for (Node *operand : node->operands)
        cost += nest.rowOf(operand->uses) >= 0 ? costs[operand] : 0;
      costs[node] = std::min(cost, kLeastSavedCost);
    }
    DenseMap<Node *, PlannedSweep *> firstSweeps;
    for (PlannedSweep &sweep : sweeps) {
      SetVector<Node *> needed;
      for (Node *reduction : sweep.reductions)
        needed.insert(reduction->operands[0]);
      for (const Store *store : sweep.stores)
        needed.insert(store->value);
      for (size_t next = 0; next < needed.size(); ++next) {
        Node *node = needed[next];
        if (!node->uses[nest.rows[sweep.row].back()])
          continue;
        auto [first, isNew] = firstSweeps.try_emplace(node, &sweep);
        if (isNew || costs[node] < kLeastSavedCost) {
          needed.insert_range(node->operands);
          continue;
        }
        sweep.restored.push_back(node);
        if (!llvm::is_contained(first->second->saved, node))
          first->second->saved.push_back(node);
      }
    }
  }

  /// A float maximum takes one instruction if NaN is looked for on the side.
  static bool tracksNan(const Node *reduction) {
    return reduction->combiner == CombiningKind::MAXIMUMF ||
           reduction->combiner == CombiningKind::MINIMUMF;
  }

  /// Only the first sweep waits for memory, so the second fetches the next row for it.
  void prefetchNextRow() {
    if (nest.outerLoops.empty())
      return;
    Loop next = nest.outerLoops.back();
    for (Node *node : nest.order)
      if (node->uses[next] && !loops.known.contains(node))
        loops.prefetch(node, [&] { return loops.walkOf(node).steps[next] * bytesOf(node->type); });
  }

  Exprs reduceBlock(const PlannedSweep &sweep, const Expr &length) {
    const LoopList &row = nest.rows[sweep.row];
    SmallVector<CombiningKind> kinds;
    for (Node *reduction : sweep.reductions) {
      if (tracksNan(reduction))
        kinds.append({reduction->combiner == CombiningKind::MAXIMUMF ? CombiningKind::MAXNUMF
                                                                     : CombiningKind::MINNUMF,
                      CombiningKind::OR});
      else
        kinds.push_back(reduction->combiner);
    }
    Expr position = loops.positionIn(row);
    auto savedAt = [&](Node *node) {
      return loops.outsideLanes([&] { return saved.at(node) + position * bytesOf(node->type); });
    };
    loops.staged.clear();
    for (Node *node : sweep.restored)
      loops.staged[node] = {savedAt(node), node->type};
    Exprs results = loops.reduceLanes(row.back(), length, kinds, [&] {
      Exprs terms;
      for (Node *reduction : sweep.reductions) {
        terms.push_back(loops.valueOf(reduction->operands[0]));
        if (tracksNan(reduction))
          terms.push_back(isNan(terms.back()));
      }
      for (Node *node : sweep.saved)
        e.write(toMemory(loops.valueOf(node)), savedAt(node));
      loops.write(sweep.stores);
      if (sweeps.size() > 1 && &sweep == &sweeps[1])
        prefetchNextRow();
      return terms;
    });
    const Expr *next = results.begin();
    return llvm::map_to_vector<4>(sweep.reductions, [&](Node *reduction) {
      Expr result = *next++;
      return tracksNan(reduction) ? select(*next++, NAN, result) : result;
    });
  }

  Exprs identities(const PlannedSweep &sweep) {
    return llvm::map_to_vector<4>(
        sweep.reductions, [&](Node *one) { return e.identity(one->combiner, totalType(one)); });
  }

  Exprs combineAll(const PlannedSweep &sweep, ArrayRef<Expr> totals, ArrayRef<Expr> parts) {
    Exprs combined;
    for (auto [reduction, total, part] : llvm::zip_equal(sweep.reductions, totals, parts))
      combined.push_back(combine(reduction->combiner, e.typed(total, totalType(reduction)),
                                 e.typed(part, {}).to(totalType(reduction))));
    return combined;
  }

  /// Runs the row's loop at `depth` over a range, and those inside it over all their values.
  Exprs runRow(const PlannedSweep &sweep, size_t depth, const Expr &from, const Expr &to,
               ArrayRef<Expr> before) {
    const LoopList &row = nest.rows[sweep.row];
    bool isLast = depth + 1 == row.size();
    Expr length = to - from;
    int64_t step = isLast ? sumLength : 1;
    Exprs after = e.loop(from, to, step, before, [&](const Expr &first, ArrayRef<Expr> totals) {
      loops.at[row[depth]] = first;
      if (!isLast)
        return runRow(sweep, depth + 1, 0, loops.sizes[row[depth + 1]], totals);
      bool isWhole = length.isLiteral() && (length % step).is(0);
      return combineAll(sweep, totals, reduceBlock(sweep, isWhole ? step : min(to - first, step)));
    });
    loops.at[row[depth]] = 0;
    return after;
  }

  void finish(const PlannedSweep &sweep, ArrayRef<Expr> totals) {
    for (auto [reduction, total] : llvm::zip_equal(sweep.reductions, totals))
      loops.known[reduction] = e.typed(e.typed(total, {}).to(reduction->type), reduction->type);
    loops.forgetValues();
  }

  void emitWholeRows() {
    if (!loops.context.isPlain())
      planSaving();
    Expr elements = 0;
    for (const PlannedSweep &sweep : sweeps)
      elements = max(elements, rowLength(sweep));
    Loop last = nest.outerLoops.empty() ? kNoLoop : nest.outerLoops.back();
    Exprs tile(nest.outerLoops.size(), 1);
    elements = max(elements, kShortestRow);
    Expr rows = loops.rowsOfTile(last, elements);
    if (last != kNoLoop)
      tile.back() = rows;
    auto prepare = [&] {
      for (const PlannedSweep &sweep : sweeps)
        for (Node *node : sweep.saved)
          saved[node] = e.temporary(rowLength(sweep) * bytesOf(node->type));
    };
    loops.forEachTile(nest.outerLoops, tile, loops.workFor(elements * rows), prepare,
                      [&](ArrayRef<Expr> lengths) {
                        loops.advance(last, lengths.empty() ? 1 : lengths.back(), [&] {
                          for (const PlannedSweep &sweep : sweeps) {
                            const LoopList &row = nest.rows[sweep.row];
                            bool isOneBlock = row.size() == 1 &&
                                              isWithin(loops.sizes[row[0]], 1, sumLength).isTrue();
                            finish(sweep, isOneBlock ? reduceBlock(sweep, loops.sizes[row[0]])
                                                     : runRow(sweep, 0, 0, loops.sizes[row[0]],
                                                              identities(sweep)));
                          }
                          loops.writeOutsideRows();
                        });
                      });
  }

  /// With few rows, threads share the pieces of each row.
  void emitInPieces(const PlannedSweep &sweep) {
    constexpr int64_t kMostPieces = 256, kTotalBytes = 8;
    const LoopList &row = nest.rows[sweep.row];
    Expr size = loops.sizes[row[0]];
    Expr wanted = max(min(rowLength(sweep) / loops.context.schedule.getTile()[0], kMostPieces), 1);
    Expr length = roundUp(max(ceilDiv(size, wanted), 1), row.size() == 1 ? sumLength : 1);
    LoopList order = nest.outerLoops;
    Loop piece = order.emplace_back(loops.addLoop(ceilDiv(size, length)));
    int64_t stride = kTotalBytes * std::ssize(sweep.reductions);
    Address totals = e.temporary(loops.countOf(nest.outerLoops) * (kMostPieces * stride));
    auto slot = [&](size_t position) {
      return totals + (loops.positionIn(order) * stride + position * kTotalBytes);
    };

    loops.forEachTile(order, Exprs(order.size(), 1), loops.workFor(rowLength(sweep) / wanted), {},
                      [&](ArrayRef<Expr>) {
                        Expr from = loops.at[piece] * length;
                        for (auto [position, total] : llvm::enumerate(runRow(
                                 sweep, 0, from, min(from + length, size), identities(sweep))))
                          e.store(toMemory(e.typed(total, {})), slot(position));
                      });
    loops.forEachTile(
        nest.outerLoops, Exprs(nest.outerLoops.size(), 1), 1, {}, [&](ArrayRef<Expr>) {
          finish(sweep, e.loop(0, loops.sizes[piece], 1, identities(sweep),
                               [&](const Expr &number, ArrayRef<Expr> before) {
                                 loops.at[piece] = number;
                                 Exprs parts;
                                 for (Node *reduction : sweep.reductions)
                                   parts.push_back(fromMemory(
                                       e.load(memoryType(totalType(reduction)), slot(parts.size())),
                                       reduction->type));
                                 return combineAll(sweep, before, parts);
                               }));
          loops.writeOutsideRows();
        });
  }

  NestEmitter &loops;
  const LoopNest &nest;
  Emitter &e;
  SmallVector<PlannedSweep, 2> sweeps;
  /// A partial sum starts afresh after so many elements.
  int64_t sumLength = kRowSumLength;
  DenseMap<Node *, Address> saved;
};

} // namespace

void emitRows(NestEmitter &loops) { RowEmitter(loops).run(); }

} // namespace piton::kernel
