// The strategy `columns`, whose lanes run across the rows that are reduced.
//
// Each block of rows is reduced into a plane of partial results, and then the planes are. So the
// number of threads never changes a result.

#include "NestEmitter.h"

namespace piton::kernel {

namespace {

class ColumnEmitter {
public:
  explicit ColumnEmitter(NestEmitter &loops)
      : loops(loops), nest(loops.nest), e(loops.e), sweep(sweepsOf(nest)[0]),
        lanes(nest.outerLoops.back()), rows(loops.countOf(nest.rows[sweep.row])),
        blockRows(loops.context.schedule.getTile()[0]),
        tileLanes(loops.context.schedule.getTile()[1]),
        block(loops.addLoop(max(ceilDiv(rows, blockRows), 1))), order({block}),
        width(max(min(loops.sizes[lanes], tileLanes), 16)) {
    order.append(nest.outerLoops);
    for (Node *reduction : sweep.reductions)
      planes.push_back(e.temporary(loops.countOf(order) * bytesOf(reduction->type)));
  }

  void run() {
    Exprs tile(order.size(), 1);
    tile.back() = tileLanes;
    loops.forEachTile(order, tile, loops.workFor(width * min(rows, blockRows)), {},
                      [&](ArrayRef<Expr> lengths) { reduceBlock(lengths.back()); });
    auto prepare = [&] {
      if (!loops.sizes[block].is(1))
        for (Node *reduction : sweep.reductions)
          totals.push_back(e.temporary(tileLanes * bytesOf(totalType(reduction))));
    };
    loops.forEachTile(nest.outerLoops, ArrayRef(tile).drop_front(), width * loops.sizes[block] / 2,
                      prepare, [&](ArrayRef<Expr> lengths) { reducePlanes(lengths.back()); });
  }

private:
  /// Of the reduction with this number, where the loops stand.
  Address partialResults(size_t number) {
    return planes[number] + loops.positionIn(order) * bytesOf(sweep.reductions[number]->type);
  }

  void clear(Node *reduction, Type type, const Address &to) {
    e.write(toMemory(e.identity(reduction->combiner, type)), to);
  }

  void accumulate(Node *reduction, Type type, const Address &to, const Expr &term) {
    e.write(toMemory(combine(reduction->combiner, fromMemory(e.read(memoryType(type), to), type),
                             term.to(type))),
            to);
  }

  void reduceBlock(const Expr &count) {
    auto partials = llvm::map_to_vector(llvm::seq(planes.size()),
                                        [&](size_t number) { return partialResults(number); });
    e.lanes(count, 0, [&] {
      for (auto [reduction, partial] : llvm::zip_equal(sweep.reductions, partials))
        clear(reduction, reduction->type, partial);
    });
    int64_t together = loops.context.schedule.getRegisters()[0];
    Expr first = loops.at[block] * blockRows, end = min(first + blockRows, rows);
    bool isEven = together == 1 || (blockRows % together == 0 && (rows % together).is(0));
    Expr middle = isEven ? end : end - (end - first) % together;
    e.loop(first, middle, together,
           [&](const Expr &row) { addRows(count, row, together, partials); });
    e.loop(middle, end, 1, [&](const Expr &row) { addRows(count, row, 1, partials); });
  }

  /// Combines some rows from `first` on in registers, and then into the partial results.
  void addRows(const Expr &count, const Expr &first, int64_t together, ArrayRef<Address> partials) {
    loops.runLanes(lanes, count, [&] {
      Exprs terms(sweep.reductions.size());
      for (int64_t row : llvm::seq(together)) {
        loops.outsideLanes([&] { loops.moveTo(nest.rows[sweep.row], first + row); });
        loops.forgetValues();
        for (auto [reduction, term] : llvm::zip_equal(sweep.reductions, terms)) {
          Expr next = loops.valueOf(reduction->operands[0]);
          term = row == 0 ? next : combine(reduction->combiner, term, next);
        }
        loops.write(sweep.stores);
      }
      for (auto [reduction, partial, term] : llvm::zip_equal(sweep.reductions, partials, terms))
        accumulate(reduction, reduction->type, partial, term);
    });
    for (Loop loop : nest.rows[sweep.row])
      loops.at[loop] = 0;
  }

  void reducePlanes(const Expr &count) {
    for (size_t number : llvm::seq(planes.size())) {
      Node *reduction = sweep.reductions[number];
      if (totals.empty()) {
        loops.staged[reduction] = {partialResults(number), reduction->type};
        continue;
      }
      Type type = totalType(reduction);
      e.lanes(count, 0, [&] { clear(reduction, type, totals[number]); });
      loops.advance(block, loops.sizes[block], [&] {
        Address from = partialResults(number);
        e.lanes(count, 0, [&] {
          accumulate(reduction, type, totals[number],
                     fromMemory(e.read(memoryType(reduction->type), from), reduction->type));
        });
      });
      loops.staged[reduction] = {totals[number], type};
    }
    loops.runLanes(lanes, count, [&] { loops.writeOutsideRows(); });
  }

  NestEmitter &loops;
  const LoopNest &nest;
  Emitter &e;
  Sweep sweep;
  Loop lanes;
  Expr rows;
  int64_t blockRows, tileLanes;
  /// The loop over blocks of rows; and that, followed by the outer loops.
  Loop block;
  LoopList order;
  /// The lanes of a tile, as far as its work goes.
  Expr width;
  /// For each reduction. With one block, there are no totals.
  SmallVector<Address> planes, totals;
};

} // namespace

void emitColumns(NestEmitter &loops) { ColumnEmitter(loops).run(); }

} // namespace piton::kernel
