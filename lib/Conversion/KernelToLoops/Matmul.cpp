// The strategy `matmul`. Each task takes a block of the product's rows and one panel's columns, and
// applies the ops that follow the product to each row of sums while it is in the first cache.

#include "NestEmitter.h"
#include "piton/Codegen/MatrixProduct.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

namespace piton::kernel {

namespace {

class MatmulEmitter {
public:
  explicit MatmulEmitter(NestEmitter &loops)
      : loops(loops), nest(loops.nest), e(loops.e), left(nest.product->operands[0]),
        right(nest.product->operands[1]), element(left->type), bytes(bytesOf(element)),
        batch(ArrayRef(nest.productLoops).drop_back(3)), m(nest.productLoops.end()[-3]),
        n(nest.productLoops.end()[-2]), k(nest.productLoops.back()) {
    if (ScheduleAttr schedule = loops.context.schedule; !loops.context.isPlain()) {
      tiles = {schedule.getRegisters()[0], schedule.getRegisters()[1], schedule.getTile()[1]};
      mostRows = schedule.getTile()[0];
    }
  }

  void run() {
    Expr panels = loops.countOf(batch) * ceilDiv(loops.sizes[n], tiles.columns), rows = mostRows;
    if (!panels.isLiteral() || !loops.sizes[m].isLiteral())
      rows = roundUp(rowsPerTask(loops.sizes[m], panels, mostRows), tiles.rows);
    LoopList order(batch);
    Exprs tile(order.size(), 1);
    order.append({m, n});
    tile.append({rows, tiles.columns});

    Expr registers = ceilDiv(tiles.columns, loops.context.target.lanesOf(bytes));
    loops.forEachTile(
        order, tile, rows * registers * (loops.sizes[k] + 8),
        [&] {
          product.emplace(e, element, tiles,
                          MatrixProduct::Sizes{loops.sizes[m], rows, loops.sizes[k]});
        },
        [&](ArrayRef<Expr> lengths) { multiplyBlock(lengths.end()[-2], lengths.back()); });
  }

private:
  void multiplyBlock(const Expr &rows, const Expr &columns) {
    const Exprs &steps = loops.walkOf(left).steps;
    Expr firstRow = loops.positionIn(batch) * loops.sizes[m] + loops.at[m];
    auto pack = [&](const Expr &first, const Expr &count, const Address &panel) {
      packPanel(first, count, columns, panel);
    };
    auto finishRow = [&](const Expr &row, const Address &sums) {
      applyLaterOps(firstRow + row, columns, sums);
    };
    auto beforeTile = [&](const Expr &first, const Expr &count, const Expr &row) {
      prefetchNextPanel(first, count, row, rows);
    };
    Address packed;
    if (loops.context.hasPanels)
      packed = loops.walkOf(right).base + loops.at[n] * loops.sizes[k] * bytes;
    product->multiply({loops.addressOf(left, element), steps[m] * bytes, steps[k] * bytes, rows,
                       columns, pack, finishRow, beforeTile, packed});
  }

  void packPanel(const Expr &first, const Expr &count, const Expr &columns, const Address &panel) {
    const Exprs &steps = loops.walkOf(right).steps;
    loops.at[k] = first;
    if (steps[k].is(1) && !steps[n].is(1)) {
      int64_t side =
          squareOfRegisters(loops.context.target, element, loops.sizes[n], loops.sizes[k]);
      TransposeTileOp::create(e, side, element, e.pointer(loops.addressOf(right, element)),
                              e.value(steps[n] * bytes), e.pointer(panel),
                              e.value(product->panelStride()), e.value(columns), e.value(count));
      return;
    }
    loops.advance(k, count, [&] {
      Address to = panel + (loops.at[k] - first) * product->panelStride();
      loops.runLanes(n, columns, [&] { e.write(loops.valueOf(right), to); });
    });
  }

  /// A panel's rows lie too far apart for the CPU to foresee, so each tile fetches some of the
  /// next.
  void prefetchNextPanel(const Expr &first, const Expr &count, const Expr &row, const Expr &rows) {
    constexpr int64_t kMostRows = 32;
    const Exprs &steps = loops.walkOf(right).steps;
    if (!steps[n].is(1) || (loops.sizes[n] <= tiles.columns).isTrue())
      return;
    loops.at[k] = first;
    Address next = loops.addressOf(right, element) + product->panelStride();
    Expr share = min(ceilDiv(count * tiles.rows, rows), kMostRows),
         start = row / tiles.rows * share;
    e.loop(start, min(start + share, count), 1, [&](const Expr &step) {
      for (int64_t offset = 0; offset < product->panelStride();
           offset += loops.context.target.cacheLineBytes)
        e.prefetch(next + (step * steps[k] * bytes + offset));
    });
  }

  /// `row` counts through the whole batch.
  void applyLaterOps(const Expr &row, const Expr &columns, const Address &sums) {
    loops.moveTo(ArrayRef(nest.outerLoops).drop_back(), row);
    loops.at[nest.outerLoops.back()] = loops.at[n];
    loops.staged[nest.product] = {sums, element};
    loops.runLanes(nest.outerLoops.back(), columns, [&] { loops.writeOutsideRows(); });
  }

  NestEmitter &loops;
  const LoopNest &nest;
  Emitter &e;
  Node *left, *right;
  Type element;
  int64_t bytes;
  ArrayRef<Loop> batch;
  /// The product's rows, columns and depth.
  Loop m, n, k;
  ProductTiles tiles;
  int64_t mostRows = 1;
  std::optional<MatrixProduct> product;
};

} // namespace

void emitMatmul(NestEmitter &loops) { MatmulEmitter(loops).run(); }

} // namespace piton::kernel
