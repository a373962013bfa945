// The strategy `matmul`. Each task takes a block of the product's rows and a few panels' columns,
// and applies the ops that follow the product to each row of sums while it is in the first cache.
//
// The left factor is read where it lies, even if it is the windows of a convolution.

#include "NestEmitter.h"
#include "RightFactor.h"

namespace piton::kernel {

namespace {

class MatmulEmitter {
public:
  explicit MatmulEmitter(NestEmitter &loops)
      : loops(loops), context(loops.context), nest(loops.nest), e(loops.e), left(nest.leftFactor()),
        element(left->type), bytes(bytesOf(element)), batch(nest.productLoops.batch),
        right(nest, context.schedule,
              [&](const Polynomial &number) { return context.evaluate(number); }),
        rowSpans(spansOfLeft(nest.productLoops.rows)),
        depthSpans(spansOfLeft(nest.productLoops.depth)), m(loops.addLoop(countOf(rowSpans))),
        n(nest.productLoops.columns) {
    if (!context.isPlain()) {
      ArrayRef<int64_t> tile = context.schedule.getTile(),
                        registers = context.schedule.getRegisters();
      tiles = {registers[0], registers[1], tile[2], tile[1] / registers[1]};
      mostRows = tile[0];
    }
  }

  void run() {
    int64_t columns = tiles.panels * tiles.columns;
    if (context.part)
      return runPart(*context.part, columns);
    Expr strips = loops.countOf(batch) * ceilDiv(loops.sizes[n], columns), rows = mostRows;
    if (!strips.isLiteral() || !loops.sizes[m].isLiteral())
      rows =
          roundUp(rowsPerTask(loops.sizes[m], strips, mostRows, context.panels.buffer != nullptr),
                  tiles.rows);
    LoopList order(batch);
    Exprs tile(order.size(), 1);
    order.append({m, n});
    tile.append({rows, columns});

    Expr registers = ceilDiv(columns, context.target.lanesOf(bytes));
    loops.forEachTile(
        order, tile, rows * registers * (countOf(depthSpans) + 8), [&] { prepare(rows); },
        [&](ArrayRef<Expr> lengths) {
          listRows(lengths.end()[-2]);
          multiplyBlock(lengths.end()[-2], lengths.back());
        });
  }

private:
  Spans spansOfLeft(ArrayRef<Loop> own) {
    return spansOf(nest, left->position, own,
                   [&](const Polynomial &number) { return context.evaluate(number); });
  }

  /// A part lies within one matrix.
  void runPart(const Part &part, int64_t columns) {
    prepare(part.most);
    Expr matrix, rows = part.end - part.begin;
    std::tie(matrix, loops.at[m]) = divide(part.begin, loops.sizes[m]);
    loops.moveTo(batch, matrix);
    listRows(rows);
    e.loop(0, loops.sizes[n], columns, [&](const Expr &column) {
      loops.at[n] = column;
      multiplyBlock(rows, (loops.sizes[n] % columns).is(0) ? columns
                                                           : min(loops.sizes[n] - column, columns));
    });
  }

  void prepare(const Expr &blockRows) {
    auto dot = dyn_cast<DotOp>(nest.product->op);
    product.emplace(e, element, tiles,
                    MatrixProduct::Shape{loops.sizes[m], blockRows, countOf(depthSpans),
                                         depthSpans.size() > 1
                                             ? std::optional(depthSpans.back().size)
                                             : std::nullopt,
                                         static_cast<bool>(context.panels.buffer),
                                         dot ? std::optional(dot.getKind()) : std::nullopt});
    if (rowSpans.size() > 1)
      rowOffsets = e.temporary(blockRows * 8);
  }

  void listRows(const Expr &rows) {
    if (rowOffsets.buffer)
      e.loop(0, rows, 1, [&](const Expr &row) {
        e.store(e.typed(offsetIn(rowSpans, loops.at[m] + row) * bytes, e.getI64Type()),
                rowOffsets + row * 8);
      });
  }

  void multiplyBlock(const Expr &rows, const Expr &columns) {
    Expr firstRow = loops.positionIn(batch) * loops.sizes[m] + loops.at[m];
    auto indices = llvm::map_to_vector(batch, [&](Loop loop) { return loops.at[loop]; });
    Address matrix, packed = context.panels;
    if (packed.buffer)
      packed = packed + right.offsetOfPanel(indices, loops.at[n]);
    else
      matrix = loops.walkOf(nest.rightFactor()).base +
               (right.offsetOfMatrix(indices) + loops.at[n] * right.columns.step * bytes);

    auto pack = [&](const MatrixProduct::Patch &patch, const Address &panel) {
      right.pack(e, context.target, matrix, patch, panel);
    };
    auto finishRow = [&](const Expr &row, const Address &sums) {
      applyLaterOps(firstRow + row, columns, sums);
    };
    auto beforeTile = [&](const MatrixProduct::Patch &patch, const Expr &row) {
      prefetchNextBlock(matrix, patch, row, rows);
    };
    auto offsetOfRun = [&](const Expr &depth) { return offsetIn(depthSpans, depth) * bytes; };
    Expr rowStride = rowOffsets.buffer ? 0 : rowSpans[0].step * bytes;
    product->multiply({loops.addressOf(left, element) + loops.at[m] * rowStride, rowStride,
                       depthSpans.back().step * bytes, rows, columns, pack, finishRow, beforeTile,
                       packed, packed.buffer ? right.packedBytes() : 0, rowOffsets, offsetOfRun});
  }

  /// A panel's rows lie too far apart for the CPU to foresee, so each tile fetches some of the next
  /// block's.
  void prefetchNextBlock(const Address &matrix, const MatrixProduct::Patch &patch, const Expr &row,
                         const Expr &rows) {
    constexpr int64_t kMostRows = 32;
    int64_t columns = tiles.panels * tiles.columns;
    if (!right.columns.step.is(1) || right.depth.size() > 1 || (loops.sizes[n] <= columns).isTrue())
      return;
    Address next =
        matrix + (patch.firstRow * right.depth[0].step + patch.firstColumn + columns) * bytes;
    Expr share = min(ceilDiv(patch.rows * tiles.rows, rows), kMostRows),
         start = row / tiles.rows * share;
    e.loop(start, min(start + share, patch.rows), 1, [&](const Expr &step) {
      for (int64_t offset = 0; offset < product->panelStride();
           offset += context.target.cacheLineBytes)
        e.prefetch(next + (step * right.depth[0].step * bytes + offset));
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
  KernelContext &context;
  const LoopNest &nest;
  Emitter &e;
  Node *left;
  Type element;
  int64_t bytes;
  ArrayRef<Loop> batch;
  RightFactor right;
  /// Of the left factor.
  Spans rowSpans, depthSpans;
  /// The loops over all of the product's rows, and over its columns.
  Loop m, n;
  ProductTiles tiles;
  int64_t mostRows = 1;
  std::optional<MatrixProduct> product;
  /// Only if the rows are not evenly spaced.
  Address rowOffsets;
};

} // namespace

void emitMatmul(NestEmitter &loops) { MatmulEmitter(loops).run(); }

} // namespace piton::kernel
