// Chooses the largest tiles that fit the Unified Buffer and leave work for every block.
//
//   piton.kernel @kernel(...)   =>   piton.kernel @kernel(...) attributes
//                                        {local_tiles = [{rows = 8, columns = 1024, whole_rows}]}

#include "../Buffers.h"
#include "Tiles.h"
#include "piton/Device/Passes.h"

namespace piton::device {

#define GEN_PASS_DEF_CHOOSELOCALTILESPASS
#include "piton/Device/Passes.h.inc"

namespace {

/// One `lt.brcb` takes as many rows; and no copy takes a longer row of 64-bit elements.
constexpr int64_t kMostRows = 2032, kMostColumns = int64_t{1} << 16;
/// A shorter piece of a row is not worth a block of its own.
constexpr int64_t kLeastShare = 128;

/// The sizes that a tile covers in a number of steps. A `?` is unbounded.
struct Goal {
  int64_t rows = 1, columns = 1, depth = 1;
  /// Whether the blocks have nothing to share but the rows; or but the columns.
  bool sharesRows = false, sharesColumns = false;
  /// Whether the rows grow along with the columns, and not only once those are whole.
  bool isSquare = false;
  int64_t mostColumns = kMostColumns;
};

class TileChooser {
public:
  TileChooser(FusedKernelOp kernel, int64_t blocks, int64_t capacity)
      : kernel(kernel), blocks(blocks), capacity(capacity) {}

  FailureOr<Tiles> run() {
    Operation *root = kernel::rootOf(kernel);
    if (auto scatter = dyn_cast_if_present<TensorScatterOp>(root))
      addTile(goalFor(ScatterShape(scatter, symbols)));
    else if (auto pool = dyn_cast_if_present<ArgMaxPoolOp>(root))
      addTile(goalFor(symbols.shapeOf(pool.getValues())));
    else if (std::unique_ptr<LoopNest> nest = readNest(kernel, symbols))
      addTiles(*nest);
    else
      return failure();
    if (leastNeeded != 0)
      return emitError(kernel.getLoc())
             << "the kernel for '" << sourceOpName(kernel.getLoc()) << "' needs " << leastNeeded
             << " bytes of local memory even with its smallest tile, but has " << capacity
             << "; raise local-bytes";
    return tiles;
  }

private:
  static int64_t boundOf(const Polynomial &size) {
    return std::max<int64_t>(size.constant().value_or(kUnbounded), 1);
  }

  Goal goalFor(const ScatterShape &shape) const {
    bool hasFewPlanes = boundOf(shape.planes) < blocks;
    // Each window goes through all the indices, so most of the memory is the window's.
    int64_t depth = std::min<int64_t>(boundOf(shape.indices), 1024);
    if (shape.columns == 1)
      return {.columns = boundOf(shape.rows), .depth = depth};
    return {boundOf(shape.rows), boundOf(shape.columns), depth, hasFewPlanes, false, false, 1024};
  }

  Goal goalFor(ArrayRef<Polynomial> pooled) const {
    return {boundOf(pooled[1]), boundOf(pooled[2]), 1, boundOf(pooled[0]) < blocks, false, true,
            kShortRow};
  }

  void addTiles(const LoopNest &nest) {
    Layout layout(nest);
    auto sizeOf = [&](Loop loop) { return loop == kNoLoop ? 1 : boundOf(nest.sizes[loop]); };
    bool hasFewOthers = boundOf(nest.countOf(kernel::setOf(layout.others))) < blocks;
    Goal goal{sizeOf(layout.down), sizeOf(layout.across)};
    for (const LoopList &row : nest.rows) {
      int64_t &swept = layout.kind == Layout::Rows ? goal.columns : goal.rows;
      swept = std::max(swept, row.empty() ? 1 : sizeOf(row.back()));
    }
    goal.sharesRows = hasFewOthers && layout.kind != Layout::Columns;
    goal.sharesColumns =
        hasFewOthers && layout.kind != Layout::Rows && (!goal.sharesRows || goal.rows < blocks);
    goal.isSquare = layout.transposes || layout.kind == Layout::Product;
    if (goal.isSquare || layout.kind == Layout::Columns)
      goal.mostColumns = layout.kind == Layout::Columns ? kShortRow : 128;
    if (nest.product && !nest.productLoops.depth.empty())
      goal.depth = std::min(sizeOf(nest.productLoops.depth.back()), kShortRow);

    bool isOpen = goal.columns == kUnbounded;
    bool hasRows = layout.down != kNoLoop && goal.mostColumns == kMostColumns;
    if (isOpen && hasRows && (layout.kind == Layout::Elementwise || layout.canKeepRows(nest)))
      addWholeRows(goal, 128);
    if (layout.canKeepRows(nest) && nest.sizes[layout.across] != 0) {
      int64_t columns =
          !isOpen ? goal.columns : 128 * largest(kMostColumns / 128, [](int64_t repeats) {
                                     return Tile{1, 128 * repeats, 1, true};
                                   });
      if ((!isOpen || tiles.empty() || columns > tiles.back().columns) &&
          addWholeRows(goal, columns) && !isOpen)
        return;
    }
    addTile(goal);
  }

  //===--- Searching ---===//

  int64_t bytesFor(const Tile &tile) {
    OwningOpRef<func::FuncOp> trial = writeKernel(kernel, tile, {});
    std::ignore = chooseOps(*trial);
    std::ignore = placeBuffers(*trial, 0);
    return localBytesOf(trial->getBody());
  }

  bool fits(const Tile &tile) { return bytesFor(tile) <= capacity; }

  /// A number up to `most` whose tile fits while the next one's does not; or 0.
  int64_t largest(int64_t most, function_ref<Tile(int64_t)> tileFor) {
    if (fits(tileFor(most)))
      return most;
    int64_t low = 0, high = most;
    while (high - low > 1)
      (fits(tileFor((low + high) / 2)) ? low : high) = (low + high) / 2;
    return low;
  }

  /// The least length that cuts `total` into as many pieces as `length` does, or with `isShared`
  /// into the next number of pieces that all blocks have the same share of.
  int64_t evenOut(int64_t length, int64_t total, bool isShared) const {
    if (total == kUnbounded)
      return length;
    int64_t turn = isShared ? blocks : 1;
    int64_t even = llvm::divideCeil(total, llvm::alignTo(llvm::divideCeil(total, length), turn));
    // One that is a little shorter may leave no tail.
    for (int64_t shorter = even; 4 * shorter >= 3 * even; --shorter)
      if (total % (shorter * turn) == 0)
        return shorter;
    return even;
  }

  void addWithMostRows(Tile tile, const Goal &goal) {
    auto withRows = [&](int64_t rows) {
      return Tile{rows, tile.columns, tile.depth, tile.hasWholeRows};
    };
    int64_t most =
        std::min({goal.rows, kMostRows, goal.isSquare ? 2 * goal.mostColumns : kMostRows});
    tile.rows = std::max(tile.rows, largest(most, withRows));
    Tile even = withRows(evenOut(tile.rows, goal.rows, goal.sharesRows));
    tiles.push_back(even.rows == tile.rows || fits(even) ? even : tile);
  }

  bool addWholeRows(const Goal &goal, int64_t columns) {
    Tile tile{1, columns, 1, true};
    if (columns == 0 || columns > kMostColumns || !fits(tile))
      return false;
    addWithMostRows(tile, goal);
    return true;
  }

  void addTile(const Goal &goal) {
    int64_t columns = std::min(goal.columns, goal.mostColumns);
    if (goal.sharesColumns && goal.columns != kUnbounded)
      columns = std::min<int64_t>(
          columns, llvm::alignTo(llvm::divideCeil(goal.columns, blocks), kLeastShare));
    auto tileFor = [&](int64_t blocksOfLanes) {
      int64_t side = 8 * blocksOfLanes;
      side = side > 128 ? side / 128 * 128 : llvm::bit_floor<uint64_t>(side);
      return Tile{goal.isSquare ? std::min(goal.rows, side / 2) : 1, std::min(columns, side),
                  std::min(goal.depth, side)};
    };
    int64_t widest = std::max(columns, std::min(goal.depth, goal.mostColumns * 2));
    int64_t found = largest(llvm::PowerOf2Ceil(std::min(widest, kMostColumns) + 7) / 8, tileFor);
    if (found == 0) {
      leastNeeded = bytesFor(tileFor(1));
      return;
    }
    Tile tile = tileFor(found), even = tile;
    even.columns =
        llvm::alignTo(evenOut(tile.columns, goal.columns, goal.sharesColumns), kLeastShare);
    addWithMostRows(even.columns < tile.columns && fits(even) ? even : tile, goal);
  }

  FusedKernelOp kernel;
  int64_t blocks, capacity;
  kernel::Symbols symbols;
  Tiles tiles;
  /// Set if no tile fits.
  int64_t leastNeeded = 0;
};

struct ChooseLocalTiles : impl::ChooseLocalTilesPassBase<ChooseLocalTiles> {
  using Base::Base;

  void runOnOperation() override {
    if (blocks < 1 || blocks > abi::kMaxBlocks || localBytes < 1) {
      emitError(getOperation().getLoc())
          << "use from 1 to " << abi::kMaxBlocks << " blocks, and a positive local-bytes";
      return signalPassFailure();
    }
    for (auto kernel : llvm::to_vector(getOperation().getOps<FusedKernelOp>())) {
      if (kernel->hasAttr(kTilesAttr))
        continue;
      FailureOr<Tiles> tiles = TileChooser(kernel, blocks, localBytes).run();
      if (failed(tiles))
        return signalPassFailure();
      kernel->setAttr(kTilesAttr, toAttribute(&getContext(), *tiles));
    }
  }
};

} // namespace
} // namespace piton::device
