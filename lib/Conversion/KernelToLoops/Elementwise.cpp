// The strategies for kernels without reductions: `elementwise`, `transpose` and `interleave`.

#include "NestEmitter.h"
#include "piton/Codegen/Costs.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

namespace piton::kernel {

/// Runs `body` on each row of each tile, with the row's length. A row runs along the last of the
/// loops, and takes the work of `width` elements for each of its own.
static void forEachTileRow(NestEmitter &loops, ArrayRef<Loop> tiled, int64_t width,
                           function_ref<void()> prepare, function_ref<void(const Expr &)> body) {
  // However short it is, a row takes about as long as one of this length.
  constexpr int64_t kFewestLanes = 16;
  Loop lanes = tiled.back(), above = tiled.size() > 1 ? tiled.end()[-2] : kNoLoop;
  Exprs tile(tiled.size(), 1);
  tile.back() =
      loops.context.isPlain() ? max(loops.sizes[lanes], 1) : loops.context.schedule.getTile()[1];
  Expr length = min(loops.sizes[lanes], tile.back()), rows = loops.rowsOfTile(above, length);
  if (above != kNoLoop)
    tile.end()[-2] = rows;
  loops.forEachTile(tiled, tile, loops.workFor(max(length * width, kFewestLanes) * rows), prepare,
                    [&](ArrayRef<Expr> lengths) {
                      loops.advance(above, above == kNoLoop ? 1 : lengths.end()[-2],
                                    [&] { body(lengths.back()); });
                    });
}

/// In a long loop body, the CPU's own prefetcher can lose track of an input that streams past. On
/// Zen 5 the loop then takes up to five times as long. Short bodies lose by prefetching.
static void prefetchInputs(NestEmitter &loops) {
  constexpr int64_t kLeastElements = 16384, kBytesAhead = 4096;
  const LoopNest &nest = loops.nest;
  if (llvm::none_of(nest.order, [](Node *node) {
        return node->kind == Node::Apply && costOf(node->op) >= kSlowOpCost;
      }))
    return;
  for (Node *node : nest.order)
    if (node->kind == Node::Load && (setOf(nest.outerLoops) & ~node->uses).none() &&
        nest.symbols.countOf(node->source).constant().value_or(INT64_MAX) >= kLeastElements)
      loops.prefetch(node, [&] { return Expr(kBytesAhead); });
}

static void emitStraight(NestEmitter &loops) {
  ArrayRef<Loop> outer = loops.nest.outerLoops;
  if (outer.empty())
    return loops.writeOutsideRows();
  forEachTileRow(loops, outer, 1, {}, [&](const Expr &length) {
    loops.runLanes(outer.back(), length, [&] {
      prefetchInputs(loops);
      loops.writeOutsideRows();
    });
  });
}

/// With a very short last axis, the lanes run along the one before it, once for each of its
/// indices. Each such run fills a plane, and the planes are then interleaved.
static void emitInterleaved(NestEmitter &loops) {
  Emitter &e = loops.e;
  const LoopNest &nest = loops.nest;
  Loop last = nest.outerLoops.back(), lanes = nest.outerLoops.end()[-2];
  int64_t ways = interleavedWaysOf(nest);
  SmallVector<SmallVector<Value, 4>> planes(nest.stores.size());
  auto prepare = [&] {
    for (auto [store, own] : llvm::zip_equal(nest.stores, planes))
      while (std::ssize(own) < ways)
        own.push_back(
            e.temporary(loops.context.schedule.getTile()[1] * bytesOf(store.value->type)).buffer);
  };
  forEachTileRow(
      loops, ArrayRef(nest.outerLoops).drop_back(), ways, prepare, [&](const Expr &length) {
        for (int64_t way : llvm::reverse(llvm::seq(ways))) {
          loops.at[last] = way;
          loops.runLanes(lanes, length, [&] {
            for (auto [store, own] : llvm::zip_equal(nest.stores, planes))
              e.write(toMemory(loops.valueOf(store.value)), {own[way]});
          });
        }
        for (auto [store, own] : llvm::zip_equal(nest.stores, planes)) {
          Type element = memoryType(store.value->type);
          InterleaveOp::create(e, element, own, e.pointer(loops.addressOf(&store, element)),
                               e.value(length));
        }
      });
}

/// Tiles of nearly one length leave none too small for a square of registers.
static Expr evenTile(const Expr &size, int64_t most) {
  constexpr int64_t kWholeRegisters = 16;
  return max(min(roundUp(ceilDiv(size, max(ceilDiv(size, most), 1)), kWholeRegisters), most), 1);
}

/// Loads that cross the lanes are transposed, a tile at a time, into memory that stays in cache. A
/// kernel that only copies one transposes it straight into the result.
static void emitTransposed(NestEmitter &loops) {
  Emitter &e = loops.e;
  const LoopNest &nest = loops.nest;
  TransposedLoads transposed = transposedLoadsOf(nest);
  Loop along = transposed.along, lanes = nest.outerLoops.back();
  int64_t height = loops.context.schedule.getTile()[0], width = loops.context.schedule.getTile()[1];
  LoopList order = llvm::filter_to_vector<4>(
      nest.outerLoops, [&](Loop loop) { return loop != along && loop != lanes; });
  Exprs tile(order.size(), 1);
  order.append({along, lanes});
  tile.append({evenTile(loops.sizes[along], height), evenTile(loops.sizes[lanes], width)});

  auto transposeInto = [&](Node *load, const Address &to, const Expr &rowLength,
                           ArrayRef<Expr> lengths) {
    Type element = memoryType(load->type);
    TransposeTileOp::create(e, loops.context.schedule.getRegisters()[0], element,
                            e.pointer(loops.addressOf(load, element)),
                            e.value(loops.walkOf(load).steps[lanes] * bytesOf(element)),
                            e.pointer(to), e.value(rowLength * bytesOf(element)),
                            e.value(lengths.back()), e.value(lengths.end()[-2]));
  };
  Expr work = loops.workFor(height * width);
  const Store &store = nest.stores[0];
  if (nest.stores.size() == 1 && store.value == transposed.loads[0] && !store.adds &&
      store.position.stepOf(lanes) == 1)
    return loops.forEachTile(order, tile, work, {}, [&](ArrayRef<Expr> lengths) {
      transposeInto(store.value, loops.addressOf(&store, store.value->type),
                    loops.walkOf(&store).steps[along], lengths);
    });

  SmallVector<Address> buffers;
  auto prepare = [&] {
    for (Node *load : transposed.loads)
      buffers.push_back(e.temporary(height * width * bytesOf(load->type)));
  };
  loops.forEachTile(order, tile, work, prepare, [&](ArrayRef<Expr> lengths) {
    for (auto [load, buffer] : llvm::zip_equal(transposed.loads, buffers))
      transposeInto(load, buffer, width, lengths);
    Expr first = loops.at[along];
    loops.advance(along, lengths.end()[-2], [&] {
      for (auto [load, buffer] : llvm::zip_equal(transposed.loads, buffers))
        loops.staged[load] = {buffer + (loops.at[along] - first) * (width * bytesOf(load->type)),
                              load->type};
      loops.runLanes(lanes, lengths.back(), [&] { loops.writeOutsideRows(); });
    });
  });
}

void emitElementwise(NestEmitter &loops) {
  switch (loops.context.schedule.getStrategy()) {
  case Strategy::Interleave:
    return emitInterleaved(loops);
  case Strategy::Transpose:
    return emitTransposed(loops);
  default:
    return emitStraight(loops);
  }
}

} // namespace piton::kernel
