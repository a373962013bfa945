// Kernels with reductions: with the lanes along each row, or across the rows.
//
// The order of a sum depends on the shapes alone, so the number of threads never changes a result.

#include "Formula.h"
#include "Nest.h"

namespace piton::nd {

using vector::CombiningKind;

/// Sums start afresh after this many elements of a row, or this many rows of a column.
static constexpr int64_t kRowBlock = 4096, kColumnBlock = 128;

/// The sums of blocks are added in f64.
static Type totalType(const Node *reduction) {
  bool isSum = reduction->combiner == CombiningKind::ADD && reduction->type.isF32();
  return isSum ? Float64Type::get(reduction->type.getContext()) : reduction->type;
}

namespace {

/// One loop over a row: the reductions and the stores that have all that they need by then.
struct Pass {
  int row, phase;
  SmallVector<Node *> reductions = {};
  SmallVector<const Store *> stores = {};
  /// The costly nodes that it saves for later passes, and those that it takes from earlier ones.
  SmallVector<Node *> saved = {}, restored = {};
};

class ReductionEmitter {
public:
  explicit ReductionEmitter(Nest &nest) : nest(nest), e(nest.e), storage(nest.storage) {
    for (Node *node : nest.kernel.order)
      if (node->kind == Node::Reduce)
        passFor(node->row, node->phase - 1).reductions.push_back(node);
    for (const Store &store : nest.kernel.stores) {
      int row = nest.kernel.rowOf(store.place.counters());
      (row < 0 ? outerStores : passFor(row, store.value->phase).stores).push_back(&store);
    }
    llvm::stable_sort(passes, [](const Pass &a, const Pass &b) { return a.phase < b.phase; });
  }

  void run() {
    if (passes.size() == 1 && runsAcrossRows())
      return emitColumns(passes[0]);
    bool hasFewRows = (nest.countOf(nest.outer) < 8).isTrue();
    if (passes.size() == 1 && hasFewRows && !storage.plain &&
        !(rowLength(passes[0]) <= 8 * kRowBlock).isTrue())
      return emitInPieces(passes[0]);
    emitRows();
  }

private:
  Pass &passFor(int row, int phase) {
    auto *found = llvm::find_if(
        passes, [&](const Pass &pass) { return pass.row == row && pass.phase == phase; });
    return found != passes.end() ? *found : passes.emplace_back(Pass{row, phase});
  }

  Expr rowLength(const Pass &pass) const { return nest.countOf(nest.rows[pass.row]); }

  bool runsAcrossRows() const {
    if (nest.outer.empty() || storage.plain)
      return false;
    Counter along = nest.rows[passes[0].row].back(), across = nest.outer.back();
    auto gathers = [&](Counter lane) {
      return llvm::count_if(nest.kernel.order, [&](Node *node) {
        return node->kind == Node::Load && node->uses[lane] && !nest.isDense(node, lane);
      });
    };
    return gathers(across) < gathers(along) ||
           (gathers(across) == gathers(along) && nest.kernel.hasColumns &&
            !(nest.sizes[across] < 8).isTrue());
  }

  //===--- Along the rows ---===//

  /// A pass takes from an earlier one what would cost more to compute again than to store and load.
  void planSaving() {
    constexpr int64_t kLeastSavedCost = 8;
    DenseMap<Node *, int64_t> costs;
    for (Node *node : nest.kernel.order) {
      int64_t cost = node->kind == Node::Apply ? costOf(node->op) : 0;
      if (int row = nest.kernel.rowOf(node->uses); row >= 0 && node->kind == Node::Load)
        cost = nest.isDense(node, nest.rows[row].back()) || !node->uses[nest.rows[row].back()]
                   ? 0
                   : kLeastSavedCost;
      for (Node *operand : node->operands)
        cost += nest.kernel.rowOf(operand->uses) >= 0 ? costs[operand] : 0;
      costs[node] = std::min(cost, kLeastSavedCost);
    }
    DenseMap<Node *, Pass *> firstPasses;
    for (Pass &pass : passes) {
      SetVector<Node *> needed;
      for (Node *reduction : pass.reductions)
        needed.insert(reduction->operands[0]);
      for (const Store *store : pass.stores)
        needed.insert(store->value);
      for (size_t next = 0; next < needed.size(); ++next) {
        Node *node = needed[next];
        if (!node->uses[nest.rows[pass.row].back()])
          continue;
        auto [first, isNew] = firstPasses.try_emplace(node, &pass);
        if (isNew || costs[node] < kLeastSavedCost) {
          needed.insert_range(node->operands);
          continue;
        }
        pass.restored.push_back(node);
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

  /// Only the first pass waits for memory, so the second fetches the next row for it.
  void prefetchNextRow() {
    if (nest.outer.empty())
      return;
    Counter next = nest.outer.back();
    for (Node *node : nest.kernel.order)
      if (node->uses[next] && !nest.known.contains(node))
        nest.prefetch(node, [&] { return nest.walkOf(node).steps[next] * bytesOf(node->type); });
  }

  Exprs reduceBlock(const Pass &pass, const Expr &length) {
    const CounterList &row = nest.rows[pass.row];
    SmallVector<CombiningKind> kinds;
    for (Node *reduction : pass.reductions) {
      if (tracksNan(reduction))
        kinds.append({reduction->combiner == CombiningKind::MAXIMUMF ? CombiningKind::MAXNUMF
                                                                     : CombiningKind::MINNUMF,
                      CombiningKind::OR});
      else
        kinds.push_back(reduction->combiner);
    }
    Expr position = nest.positionIn(row);
    auto savedAt = [&](Node *node) {
      return nest.outside([&] { return saved.at(node) + position * bytesOf(node->type); });
    };
    nest.staged.clear();
    for (Node *node : pass.restored)
      nest.staged[node] = {savedAt(node), node->type};
    Exprs results = nest.runLanes(row.back(), length, kinds, [&] {
      Exprs terms;
      for (Node *reduction : pass.reductions) {
        terms.push_back(nest.valueOf(reduction->operands[0]));
        if (tracksNan(reduction))
          terms.push_back(isNan(terms.back()));
      }
      for (Node *node : pass.saved)
        e.write(toMemory(nest.valueOf(node)), savedAt(node));
      nest.write(pass.stores);
      if (passes.size() > 1 && &pass == &passes[1])
        prefetchNextRow();
      return terms;
    });
    const Expr *next = results.begin();
    return llvm::map_to_vector<4>(pass.reductions, [&](Node *reduction) {
      Expr result = *next++;
      return tracksNan(reduction) ? select(*next++, NAN, result) : result;
    });
  }

  Exprs identities(const Pass &pass) {
    return llvm::map_to_vector<4>(
        pass.reductions, [&](Node *one) { return e.identity(one->combiner, totalType(one)); });
  }

  Exprs combineAll(const Pass &pass, ArrayRef<Expr> totals, ArrayRef<Expr> parts) {
    Exprs combined;
    for (auto [reduction, total, part] : llvm::zip_equal(pass.reductions, totals, parts))
      combined.push_back(combine(reduction->combiner, e.typed(total, totalType(reduction)),
                                 e.typed(part, {}).to(totalType(reduction))));
    return combined;
  }

  /// Runs the row's counter at `depth` over a range, and those inside it over all their values.
  Exprs sweep(const Pass &pass, size_t depth, const Expr &from, const Expr &to,
              ArrayRef<Expr> before) {
    const CounterList &row = nest.rows[pass.row];
    bool isLast = depth + 1 == row.size();
    Expr length = to - from;
    int64_t step = isLast ? Nest::pieceOf(length, kRowBlock) : 1;
    Exprs after = e.loop(from, to, step, before, [&](const Expr &first, ArrayRef<Expr> totals) {
      nest.at[row[depth]] = first;
      if (!isLast)
        return sweep(pass, depth + 1, 0, nest.sizes[row[depth + 1]], totals);
      bool isWhole = length.isLiteral() && (length % step).is(0);
      return combineAll(pass, totals, reduceBlock(pass, isWhole ? step : min(to - first, step)));
    });
    nest.at[row[depth]] = 0;
    return after;
  }

  void finish(const Pass &pass, ArrayRef<Expr> totals) {
    for (auto [reduction, total] : llvm::zip_equal(pass.reductions, totals))
      nest.known[reduction] = e.typed(e.typed(total, {}).to(reduction->type), reduction->type);
    nest.forget();
  }

  void emitRows() {
    if (!storage.plain)
      planSaving();
    Expr elements = 0;
    for (const Pass &pass : passes)
      elements = max(elements, rowLength(pass));
    Counter last = nest.outer.empty() ? kNoCounter : nest.outer.back();
    Exprs tile(nest.outer.size(), 1);
    Expr rows = 1;
    if (last != kNoCounter)
      rows = tile.back() = max(min(kRowBlock / max(elements, 64), nest.sizes[last]), 1);
    auto prepare = [&] {
      for (const Pass &pass : passes)
        for (Node *node : pass.saved)
          saved[node] = storage.temporary(rowLength(pass) * bytesOf(node->type));
    };
    nest.forEachTile(
        nest.outer, tile, nest.workFor(max(elements, 64) * rows), prepare,
        [&](ArrayRef<Expr> lengths) {
          nest.advance(last, lengths.empty() ? 1 : lengths.back(), [&] {
            for (const Pass &pass : passes) {
              const CounterList &row = nest.rows[pass.row];
              bool isOneBlock =
                  row.size() == 1 && isWithin(nest.sizes[row[0]], 1, 2 * kRowBlock).isTrue();
              finish(pass, isOneBlock ? reduceBlock(pass, nest.sizes[row[0]])
                                      : sweep(pass, 0, 0, nest.sizes[row[0]], identities(pass)));
            }
            nest.write(outerStores);
          });
        });
  }

  /// With few rows, threads share the pieces of each row.
  void emitInPieces(const Pass &pass) {
    constexpr int64_t kMostPieces = 256, kTotalBytes = 8;
    const CounterList &row = nest.rows[pass.row];
    Expr size = nest.sizes[row[0]];
    Expr wanted = max(min(rowLength(pass) / (4 * kRowBlock), kMostPieces), 1);
    Expr length = roundUp(max(ceilDiv(size, wanted), 1), row.size() == 1 ? kRowBlock : 1);
    CounterList counters = nest.outer;
    Counter piece = counters.emplace_back(nest.addCounter(ceilDiv(size, length)));
    int64_t stride = kTotalBytes * std::ssize(pass.reductions);
    Address totals = storage.temporary(*nest.countOf(nest.outer).constant() * kMostPieces * stride);
    auto slot = [&](size_t position) {
      return totals + (nest.positionIn(counters) * stride + position * kTotalBytes);
    };

    nest.forEachTile(counters, Exprs(counters.size(), 1), nest.workFor(rowLength(pass) / wanted),
                     {}, [&](ArrayRef<Expr>) {
                       Expr from = nest.at[piece] * length;
                       for (auto [position, total] : llvm::enumerate(
                                sweep(pass, 0, from, min(from + length, size), identities(pass))))
                         e.store(toMemory(e.typed(total, {})), slot(position));
                     });
    nest.forEachTile(nest.outer, Exprs(nest.outer.size(), 1), 1, {}, [&](ArrayRef<Expr>) {
      finish(pass, e.loop(0, nest.sizes[piece], 1, identities(pass),
                          [&](const Expr &number, ArrayRef<Expr> before) {
                            nest.at[piece] = number;
                            Exprs parts;
                            for (Node *reduction : pass.reductions)
                              parts.push_back(fromMemory(
                                  e.load(memoryType(totalType(reduction)), slot(parts.size())),
                                  reduction->type));
                            return combineAll(pass, before, parts);
                          }));
      nest.write(outerStores);
    });
  }

  //===--- Across the rows ---===//

  /// Combines `term()` into the lanes at `to`, or with no term sets them to the identity.
  void accumulate(Node *reduction, Type type, const Address &to, const Expr &term) {
    Expr total = term.isUnknown()
                     ? e.identity(reduction->combiner, type)
                     : combine(reduction->combiner, fromMemory(e.read(memoryType(type), to), type),
                               term.to(type));
    e.write(toMemory(total), to);
  }

  /// Combines `count` rows from `first` on in registers, and then into the lanes' totals.
  void addRows(const Pass &pass, const Expr &lanes, const Expr &first, int64_t count,
               ArrayRef<Address> totals) {
    nest.runLanes(nest.outer.back(), lanes, {}, [&] {
      Exprs terms(pass.reductions.size());
      for (int64_t row : llvm::seq(count)) {
        nest.outside([&] { return nest.moveTo(nest.rows[pass.row], first + row), Address(); });
        nest.forget();
        for (auto [reduction, term] : llvm::zip_equal(pass.reductions, terms)) {
          Expr next = nest.valueOf(reduction->operands[0]);
          term = row == 0 ? next : combine(reduction->combiner, term, next);
        }
        nest.write(pass.stores);
      }
      for (auto [reduction, total, term] : llvm::zip_equal(pass.reductions, totals, terms))
        accumulate(reduction, reduction->type, total, term);
      return Exprs();
    });
    for (Counter counter : nest.rows[pass.row])
      nest.at[counter] = 0;
  }

  /// Blocks of rows are reduced into a plane of totals each, and then the planes are.
  void emitColumns(const Pass &pass) {
    constexpr int64_t kLanes = 1024;
    Counter lane = nest.outer.back();
    Expr rows = rowLength(pass), plane = nest.countOf(nest.outer);
    CounterList counters = {nest.addCounter(max(ceilDiv(rows, kColumnBlock), 1))};
    Counter block = counters[0];
    counters.append(nest.outer);
    auto planes = llvm::map_to_vector(pass.reductions, [&](Node *reduction) {
      return storage.temporary(nest.sizes[block] * plane * bytesOf(reduction->type));
    });
    auto totalsHere = [&] {
      SmallVector<Address> totals;
      for (auto [reduction, first] : llvm::zip_equal(pass.reductions, planes))
        totals.push_back(first + nest.positionIn(counters) * bytesOf(reduction->type));
      return totals;
    };
    Exprs tile(counters.size(), 1);
    tile.back() = Nest::pieceOf(nest.sizes[lane], kLanes);
    Expr width = max(min(nest.sizes[lane], tile.back()), 16);
    // With few lanes, each row would wait for the store of the one before.
    int64_t cheapRows = (nest.sizes[lane] <= 16).isTrue() ? 16 : 4,
            together = nest.kernel.cost <= 12 ? cheapRows : 1;

    nest.forEachTile(
        counters, tile, nest.workFor(width * min(rows, kColumnBlock)), {},
        [&](ArrayRef<Expr> lengths) {
          SmallVector<Address> totals = totalsHere();
          e.lanes(lengths.back(), 0, [&] {
            for (auto [reduction, total] : llvm::zip_equal(pass.reductions, totals))
              accumulate(reduction, reduction->type, total, {});
          });
          Expr first = nest.at[block] * kColumnBlock, end = min(first + kColumnBlock, rows);
          Expr middle = together == 1 || (rows % together).is(0) ? end : end & -together;
          e.loop(first, middle, together,
                 [&](const Expr &row) { addRows(pass, lengths.back(), row, together, totals); });
          e.loop(middle, end, 1,
                 [&](const Expr &row) { addRows(pass, lengths.back(), row, 1, totals); });
        });

    SmallVector<Address> sums;
    auto prepare = [&] {
      for (Node *reduction :
           nest.sizes[block].is(1) ? ArrayRef<Node *>() : ArrayRef(pass.reductions))
        sums.push_back(storage.temporary(tile.back() * bytesOf(totalType(reduction))));
    };
    nest.forEachTile(
        nest.outer, ArrayRef(tile).drop_front(), width * nest.sizes[block] / 2, prepare,
        [&](ArrayRef<Expr> lengths) {
          for (auto [reduction, total] : llvm::zip_equal(pass.reductions, totalsHere()))
            nest.staged[reduction] = {total, reduction->type};
          for (auto [position, reduction, sum] :
               llvm::enumerate(ArrayRef(pass.reductions).take_front(sums.size()), sums)) {
            e.lanes(lengths.back(), 0,
                    [&] { accumulate(reduction, totalType(reduction), sum, {}); });
            nest.advance(block, nest.sizes[block], [&] {
              Address from = totalsHere()[position];
              e.lanes(lengths.back(), 0, [&] {
                accumulate(reduction, totalType(reduction), sum,
                           fromMemory(e.read(memoryType(reduction->type), from), reduction->type));
              });
            });
            nest.staged[reduction] = {sum, totalType(reduction)};
          }
          nest.runLanes(lane, lengths.back(), {}, [&] { return nest.write(outerStores), Exprs(); });
        });
  }

  Nest &nest;
  Emitter &e;
  Storage &storage;
  SmallVector<Pass, 2> passes;
  SmallVector<const Store *> outerStores;
  DenseMap<Node *, Address> saved;
};

} // namespace

void emitReductions(Nest &nest) { ReductionEmitter(nest).run(); }

} // namespace piton::nd
