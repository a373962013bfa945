// Kernels with a matrix product.
//
// A task copies a panel of B's columns into rows of whole registers, which stay in the second
// cache. A tile of C that fills the register file then runs down the panel, for each few rows of A.
// The ops that follow the product are applied to the tile before it leaves the first cache.

#include "Nest.h"

#include "mlir/Support/DebugStringHelper.h"

namespace piton::nd {

namespace {

class ProductEmitter {
public:
  explicit ProductEmitter(Nest &nest)
      : nest(nest), e(nest.e), storage(nest.storage), a(nest.kernel.product->operands[0]),
        b(nest.kernel.product->operands[1]), element(a->type), bytes(bytesOf(element)),
        batch(ArrayRef(nest.kernel.productCounters).drop_back(3)),
        m(nest.kernel.productCounters.end()[-3]), n(nest.kernel.productCounters.end()[-2]),
        k(nest.kernel.productCounters.back()), width(storage.lanesOf(element)) {
    int64_t mostRegisters = storage.target.vectorRegisters / 8;
    int64_t needed =
        llvm::divideCeil(nest.sizes[n].constant().value_or(mostRegisters * width), width);
    registers = llvm::divideCeil(needed, llvm::divideCeil(needed, mostRegisters));
    // Each row of A takes a general register.
    int64_t mostRows = std::min<int64_t>(storage.target.vectorRegisters * 3 / 4 / registers, 8);
    int64_t rows = nest.sizes[m].constant().value_or(mostRows);
    tileRows = llvm::divideCeil(rows, llvm::divideCeil(rows, mostRows));
    columns = registers * width;
  }

  void run() {
    constexpr int64_t kPanelBytes = 256 << 10, kMostRows = 512, kLeastRows = 32, kFewestTasks = 8;
    Expr height = nest.sizes[m], depth = nest.sizes[k];
    Expr panels = max(nest.countOf(batch) * ceilDiv(nest.sizes[n], columns), 1);
    Expr blocks = max(
        max(ceilDiv(height, kMostRows), min(ceilDiv(kFewestTasks, panels), height / kLeastRows)),
        1);
    Expr blockRows = roundUp(max(ceilDiv(height, blocks), 1), tileRows);
    Expr layers = max(ceilDiv(depth, kPanelBytes / (columns * bytes)), 1),
         layerDepth = max(ceilDiv(depth, layers), 1);

    CounterList counters(batch);
    Exprs tile(counters.size(), 1);
    counters.append({m, n});
    tile.append({blockRows, columns});
    auto prepare = [&] {
      panel = storage.temporary(layerDepth * (columns * bytes));
      sums = storage.temporary(select(layers == 1, tileRows, blockRows) * (columns * bytes));
    };
    nest.forEachTile(counters, tile, blockRows * registers * (depth + 8), prepare,
                     [&](ArrayRef<Expr> lengths) {
                       const Expr &rows = lengths.end()[-2], &used = lengths.back();
                       e.loop(0, layers, 1, [&](const Expr &layer) {
                         nest.at[k] = layer * layerDepth;
                         Expr steps = min(depth - nest.at[k], layerDepth), firstRow = nest.at[m];
                         pack(steps, used);
                         e.loop(0, rows, tileRows, [&](const Expr &row) {
                           nest.at[m] = firstRow + row;
                           Expr count = min(rows - row, tileRows);
                           Address to = sums + select(layers == 1, 0, row) * (columns * bytes);
                           prefetchNextPanel(steps, row, rows);
                           multiplyTile(steps, count, to, layer > 0);
                           e.when(layer == layers - 1, [&] { finish(to, count, used); });
                         });
                         nest.at[m] = firstRow;
                       });
                     });
  }

private:
  void pack(const Expr &steps, const Expr &used) {
    int64_t stride = columns * bytes;
    // Left-over bytes could be subnormal numbers, which are slow to multiply.
    e.when(used < columns,
           [&] { e.lanes(steps * columns, 0, [&] { e.write(e.typed(0, element), panel); }); });
    const Nest::Walk &walk = nest.walkOf(b);
    if (walk.steps[k].is(1) && !walk.steps[n].is(1))
      return transposeTile(storage, element, nest.addressOf(b, element), walk.steps[n] * bytes,
                           panel, stride, used, steps, nest.shortestOf(n, k));
    Expr first = nest.at[k];
    nest.advance(k, steps, [&] {
      Address to = panel + (nest.at[k] - first) * stride;
      nest.runLanes(n, used, {}, [&] { return e.write(nest.valueOf(b), to), Exprs(); });
    });
  }

  /// A panel's rows lie too far apart for the CPU to foresee, so each tile fetches some of the
  /// next.
  void prefetchNextPanel(const Expr &steps, const Expr &row, const Expr &rows) {
    constexpr int64_t kMostRows = 32;
    const Nest::Walk &walk = nest.walkOf(b);
    if (!walk.steps[n].is(1) || (nest.sizes[n] <= columns).isTrue())
      return;
    Address next = nest.addressOf(b, element) + columns * bytes;
    Expr share = min(ceilDiv(steps * tileRows, rows), kMostRows), first = row / tileRows * share;
    e.loop(first, min(first + share, steps), 1, [&](const Expr &step) {
      for (int64_t offset = 0; offset < columns * bytes; offset += storage.target.cacheLineBytes)
        e.prefetch(next + (step * walk.steps[k] * bytes + offset));
    });
  }

  Expr multiplyAdd(const Expr &x, const Expr &y, const Expr &sum) {
    if (!storage.target.hasFma || !sum.isFloat())
      return x * y + sum;
    return e.make<math::FmaOp>(e.value(x, sum.type()), e.value(y), e.value(sum));
  }

  void buildTile(ArrayRef<Expr> in) {
    const Expr &rowStride = in[1], &stepStride = in[2], &steps = in[4], &rows = in[5],
               &continues = in[7];
    Type type = Emitter::widen(element, width);
    int64_t registerBytes = width * bytes;
    Address right{e.value(in[3])}, to{e.value(in[6])};
    // Rows past the last repeat it, and are not used.
    SmallVector<Value> left;
    for (int64_t row : llvm::seq(tileRows))
      left.push_back(e.value(storage.pointer({e.value(in[0]), min(rows - 1, row) * rowStride})));
    Exprs start = e.branch(
        continues,
        [&] {
          return llvm::map_to_vector<4>(llvm::seq(tileRows * registers), [&](int64_t part) {
            return e.load(type, to + part * registerBytes);
          });
        },
        Exprs(tileRows * registers, e.typed(0, type)));
    Exprs totals = e.loop(0, steps, 1, start, [&](const Expr &step, ArrayRef<Expr> before) {
      Exprs parts, after;
      for (int64_t part : llvm::seq(registers))
        parts.push_back(e.load(type, right + (step * registers + part) * registerBytes));
      for (Value row : left) {
        Expr factor = e.load(element, {row, step * stepStride});
        for (const Expr &part : parts)
          after.push_back(multiplyAdd(factor, part, before[after.size()]));
      }
      return after;
    });
    for (auto [part, total] : llvm::enumerate(totals))
      e.store(total, to + part * registerBytes);
  }

  void multiplyTile(const Expr &steps, const Expr &rows, const Address &to, const Expr &continues) {
    const Nest::Walk &walk = nest.walkOf(a);
    storage.callRoutine(
        "multiply_" + Twine(tileRows) + "x" + Twine(columns) + "_" + debugString(element),
        {storage.pointer(nest.addressOf(a, element)), walk.steps[m] * bytes, walk.steps[k] * bytes,
         storage.pointer(panel), steps, rows, storage.pointer(to), continues},
        [&](ArrayRef<Expr> in) { buildTile(in); });
  }

  void finish(const Address &tile, const Expr &rows, const Expr &used) {
    auto stores = llvm::to_vector(llvm::make_pointer_range(std::as_const(nest.kernel.stores)));
    Expr first = nest.positionIn(batch) * nest.sizes[m] + nest.at[m];
    e.loop(0, rows, 1, [&](const Expr &row) {
      nest.moveTo(ArrayRef(nest.outer).drop_back(), first + row);
      nest.at[nest.outer.back()] = nest.at[n];
      nest.staged[nest.kernel.product] = {tile + row * (columns * bytes), element};
      nest.runLanes(nest.outer.back(), used, {}, [&] { return nest.write(stores), Exprs(); });
    });
  }

  Nest &nest;
  Emitter &e;
  Storage &storage;
  Node *a, *b;
  Type element;
  int64_t bytes;
  ArrayRef<Counter> batch;
  Counter m, n, k;
  /// The lanes of a register; the registers, the rows and the columns of a tile.
  int64_t width, registers = 1, tileRows = 1, columns = 1;
  Address panel, sums;
};

} // namespace

void emitProduct(Nest &nest) { ProductEmitter(nest).run(); }

} // namespace piton::nd
