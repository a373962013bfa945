// Kernels without reductions, with their transposes and interleavings in registers.

#include "Formula.h"
#include "Nest.h"

namespace piton::nd {

/// Each round interleaves row `i` with row `i + n / 2`, and log2(n) rounds make a transpose.
static Exprs transposeRegisters(Emitter &e, Exprs rows) {
  int64_t count = std::ssize(rows), half = count / 2;
  for (int64_t done = 1; done < count; done *= 2) {
    Exprs next;
    for (int64_t row : llvm::seq(count))
      next.push_back(e.shuffle(rows[row / 2], rows[row / 2 + half], count, [&](int64_t lane) {
        return lane / 2 + lane % 2 * count + row % 2 * half;
      }));
    rows = next;
  }
  return rows;
}

/// In bytes. Rows that are a multiple of this apart fall into at most four sets of the L1 cache.
static constexpr int64_t kConflictingStride = 1024;

void transposeTile(Storage &storage, Type element, const Address &source, const Expr &sourceStride,
                   const Address &target, const Expr &targetStride, const Expr &rowCount,
                   const Expr &columnCount, int64_t shortest) {
  Emitter &e = storage.e;
  int64_t bytes = bytesOf(element),
          side = std::min<int64_t>(storage.lanesOf(element), storage.target.vectorRegisters / 2);
  side = std::min<int64_t>(side, llvm::bit_floor<uint64_t>(std::max<int64_t>(shortest, 1)));
  Type bits = e.getIntegerType(8 * bytes);
  auto build = [&](ArrayRef<Expr> in) {
    const Expr &fromStride = in[1], &toStride = in[3], &rows = in[4], &columns = in[5];
    auto moveBlock = [&](const Expr &row, const Expr &column, int64_t size) {
      Address from{e.value(in[0]), row * fromStride + column * bytes},
          to{e.value(in[2]), column * toStride + row * bytes};
      Exprs block;
      for (; std::ssize(block) < size; from = from + fromStride)
        block.push_back(e.load(Emitter::widen(bits, size), from));
      for (const Expr &line : transposeRegisters(e, block))
        e.store(line, std::exchange(to, to + toStride));
    };
    auto moveBlocks = [&](int64_t size) {
      // Target rows that share a few cache sets evict each other, so each is finished at once.
      Expr band = select((toStride & (kConflictingStride - 1)) == 0, max(rows, size), size);
      e.loop(0, rows, band, [&](const Expr &top) {
        e.loop(0, columns, size, [&](const Expr &column) {
          e.loop(top, top + band, size, [&](const Expr &row) {
            // The last block moves back to fit, and so writes some elements twice.
            moveBlock(min(row, rows - size), min(column, columns - size), size);
          });
        });
      });
    };
    e.when((rows >= side) & (columns >= side), [&] { moveBlocks(side); }, [&] { moveBlocks(1); });
  };
  storage.callRoutine("transpose_" + Twine(side) + "x" + Twine(side) + "_i" + Twine(8 * bytes),
                      {storage.pointer(source), sourceStride, storage.pointer(target), targetStride,
                       rowCount, columnCount},
                      build);
}

/// In elements: enough to hide the cost of starting a tile.
static constexpr int64_t kTileElements = 4096;

static SmallVector<const Store *> allStores(const Nest &nest) {
  return llvm::to_vector(llvm::make_pointer_range(std::as_const(nest.kernel.stores)));
}

/// Loads that run across the lanes are transposed, a tile at a time, into memory that stays in
/// cache.
static void emitTransposed(Nest &nest, Counter across, ArrayRef<Node *> loads) {
  constexpr int64_t kSide = 64;
  Counter lane = nest.outer.back();
  CounterList counters = llvm::filter_to_vector<4>(ArrayRef(nest.outer).drop_back(),
                                                   [&](Counter one) { return one != across; });
  Exprs tile(counters.size(), 1);
  for (Counter counter : {across, lane}) {
    counters.push_back(counter);
    // Tiles of nearly one size leave none too small for a block of registers.
    tile.push_back(max(
        roundUp(ceilDiv(nest.sizes[counter], max(ceilDiv(nest.sizes[counter], kSide), 1)), 16), 1));
  }
  const Store &store = nest.kernel.stores[0];
  bool isCopy = nest.kernel.stores.size() == 1 && store.value == loads[0] && !store.adds &&
                nest.walkOf(&store).steps[lane].is(1);
  SmallVector<Address> buffers;
  auto prepare = [&] {
    for (Node *load : isCopy ? ArrayRef<Node *>() : loads)
      buffers.push_back(nest.storage.temporary(kSide * kSide * bytesOf(load->type)));
  };
  nest.forEachTile(
      counters, tile, nest.workFor(kSide * kSide), prepare, [&](ArrayRef<Expr> lengths) {
        const Expr &rows = lengths.end()[-2], &lanes = lengths.back();
        for (auto [position, load] : llvm::enumerate(loads)) {
          int64_t bytes = bytesOf(load->type);
          transposeTile(nest.storage, load->type, nest.addressOf(load, load->type),
                        nest.walkOf(load).steps[lane] * bytes,
                        isCopy ? nest.addressOf(&store, load->type) : buffers[position],
                        (isCopy ? nest.walkOf(&store).steps[across] : kSide) * bytes, lanes, rows,
                        nest.shortestOf(across, lane));
        }
        Expr first = nest.at[across];
        nest.advance(across, isCopy ? 0 : rows, [&] {
          for (auto [load, buffer] : llvm::zip_equal(loads, buffers))
            nest.staged[load] = {buffer + (nest.at[across] - first) * (kSide * bytesOf(load->type)),
                                 load->type};
          nest.runLanes(lane, lanes, {}, [&] { return nest.write(allStores(nest)), Exprs(); });
        });
      });
}

/// The loads that are dense along one other counter than the lanes', and that counter.
static std::pair<Counter, SmallVector<Node *>> findTransposed(const Nest &nest) {
  constexpr int64_t kLeastSide = 5;
  constexpr size_t kMostLoads = 4;
  Counter lane = nest.outer.back();
  for (Counter across : llvm::reverse(ArrayRef(nest.outer).drop_back())) {
    auto loads = llvm::filter_to_vector(nest.kernel.order, [&](Node *node) {
      return node->kind == Node::Load && node->operands.empty() && node->uses[lane] &&
             !nest.isDense(node, lane) && node->place.stepOf(across) == 1;
    });
    if (!loads.empty() && !(nest.sizes[across] < kLeastSide).isTrue() &&
        !(nest.sizes[lane] < kLeastSide).isTrue())
      return {across, SmallVector<Node *>(ArrayRef(loads).take_front(kMostLoads))};
  }
  return {kNoCounter, {}};
}

/// Writes `count` elements from each of some planes, taking the planes in turn.
static void interleave(Storage &storage, Type element, ArrayRef<Address> planes, const Address &to,
                       const Expr &count) {
  Emitter &e = storage.e;
  int64_t bytes = bytesOf(element), ways = std::ssize(planes),
          width = std::min<int64_t>(storage.lanesOf(element), 32);
  auto run = [&](int64_t lanes, const Expr &begin, const Expr &end) {
    e.loop(begin, end, lanes, [&](const Expr &first) {
      Exprs parts;
      for (const Address &plane : planes)
        parts.push_back(
            e.load(Emitter::widen(e.getIntegerType(8 * bytes), lanes), plane + first * bytes));
      parts.resize(llvm::PowerOf2Ceil(ways), parts.back());
      Expr all = lanes == 1 ? Expr() : e.concat(parts);
      for (int64_t part : llvm::seq(ways)) {
        auto source = [&](int64_t lane) {
          return (part * lanes + lane) % ways * lanes + (part * lanes + lane) / ways;
        };
        e.store(lanes == 1 ? parts[part] : e.shuffle(all, all, lanes, source),
                to + (first * ways + part * lanes) * bytes);
      }
    });
  };
  run(width, 0, count & -width);
  run(1, count & -width, count);
}

/// With a very short last axis, the lanes run along the one before it, once for each of its values.
static bool emitInterleaved(Nest &nest) {
  constexpr int64_t kMostWays = 4, kLanes = 512, kLeastLanes = 16;
  if (nest.outer.size() < 2)
    return false;
  Counter last = nest.outer.back(), lane = nest.outer.end()[-2];
  int64_t ways = nest.sizes[last].constant().value_or(0);
  auto isWoven = [&](const Store &store) {
    return !store.adds && nest.walkOf(&store).steps[last].is(1) &&
           nest.walkOf(&store).steps[lane].is(ways);
  };
  if (ways < 2 || ways > kMostWays || (nest.sizes[lane] < kLeastLanes).isTrue() ||
      !llvm::all_of(nest.kernel.stores, isWoven))
    return false;

  ArrayRef<Counter> counters = ArrayRef(nest.outer).drop_back();
  Counter above = counters.size() > 1 ? counters.end()[-2] : kNoCounter;
  Exprs tile(counters.size(), 1);
  tile.back() = Nest::pieceOf(nest.sizes[lane], kLanes);
  Expr rows = above == kNoCounter
                  ? 1
                  : tile.end()[-2] =
                        max(min(kTileElements / ways / tile.back(), nest.sizes[above]), 1);
  SmallVector<Address> planes;
  auto prepare = [&] {
    for (const Store &store : nest.kernel.stores)
      for ([[maybe_unused]] int64_t way : llvm::seq(ways))
        planes.push_back(nest.storage.temporary(tile.back() * bytesOf(store.value->type)));
  };
  nest.forEachTile(counters, tile, nest.workFor(tile.back() * ways * rows), prepare,
                   [&](ArrayRef<Expr> lengths) {
                     nest.advance(above, above == kNoCounter ? 1 : lengths.end()[-2], [&] {
                       for (int64_t way : llvm::reverse(llvm::seq(ways))) {
                         nest.at[last] = way;
                         nest.runLanes(lane, lengths.back(), {}, [&] {
                           for (auto [position, store] : llvm::enumerate(nest.kernel.stores))
                             nest.e.write(toMemory(nest.valueOf(store.value)),
                                          planes[position * ways + way]);
                           return Exprs();
                         });
                       }
                       for (auto [position, store] : llvm::enumerate(nest.kernel.stores))
                         interleave(nest.storage, store.value->type,
                                    ArrayRef(planes).slice(position * ways, ways),
                                    nest.addressOf(&store, store.value->type), lengths.back());
                     });
                   });
  return true;
}

/// In a long loop body, the CPU's own prefetcher can lose track of an input that streams past. On
/// Zen 5 the loop then takes up to five times as long. Short bodies lose by prefetching.
static void prefetchInputs(Nest &nest) {
  constexpr int64_t kLeastElements = 16384, kBytesAhead = 4096;
  auto isSlow = [](Node *node) {
    return node->kind == Node::Apply && costOf(node->op) >= kSlowOpCost;
  };
  if (llvm::none_of(nest.kernel.order, isSlow))
    return;
  for (Node *node : nest.kernel.order)
    if (node->kind == Node::Load &&
        llvm::all_of(nest.outer, [&](Counter counter) { return node->uses[counter]; }) &&
        nest.storage.symbols.countOf(node->source).constant().value_or(INT64_MAX) >= kLeastElements)
      nest.prefetch(node, [&] { return Expr(kBytesAhead); });
}

void emitMap(Nest &nest) {
  if (nest.outer.empty())
    return nest.write(allStores(nest));
  if (!nest.storage.plain && emitInterleaved(nest))
    return;
  if (auto [across, loads] = findTransposed(nest); !loads.empty() && !nest.storage.plain)
    return emitTransposed(nest, across, loads);

  Counter lane = nest.outer.back(),
          above = nest.outer.size() > 1 ? nest.outer.end()[-2] : kNoCounter;
  Exprs tile(nest.outer.size(), 1);
  tile.back() = Nest::pieceOf(nest.sizes[lane], kTileElements);
  Expr elements = max(min(nest.sizes[lane], tile.back()), 1), rows = 1;
  if (above != kNoCounter)
    rows = tile.end()[-2] = max(min(kTileElements / elements, nest.sizes[above]), 1);
  nest.forEachTile(nest.outer, tile, nest.workFor(max(elements, 16) * rows), {},
                   [&](ArrayRef<Expr> lengths) {
                     nest.advance(above, above == kNoCounter ? 1 : lengths.end()[-2], [&] {
                       nest.runLanes(lane, lengths.back(), {}, [&] {
                         prefetchInputs(nest);
                         nest.write(allStores(nest));
                         return Exprs();
                       });
                     });
                   });
}

} // namespace piton::nd
