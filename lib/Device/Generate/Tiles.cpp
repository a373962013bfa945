// The tiles of a fused kernel in local memory, and the loops that they run along.

#include "Tiles.h"
#include "piton/TensorOpt/Tiling.h"

namespace piton::device {

Attribute toAttribute(MLIRContext *context, ArrayRef<Tile> tiles) {
  Builder builder(context);
  return builder.getArrayAttr(llvm::map_to_vector(tiles, [&](const Tile &tile) -> Attribute {
    NamedAttrList sizes;
    sizes.set("rows", builder.getI64IntegerAttr(tile.rows));
    sizes.set("columns", builder.getI64IntegerAttr(tile.columns));
    if (tile.depth != 1)
      sizes.set("depth", builder.getI64IntegerAttr(tile.depth));
    if (tile.hasWholeRows)
      sizes.set("whole_rows", builder.getUnitAttr());
    return sizes.getDictionary(context);
  }));
}

FailureOr<Tiles> tilesOf(FusedKernelOp kernel) {
  constexpr int64_t kMostSize = int64_t{1} << 17;
  auto list = kernel->getAttrOfType<ArrayAttr>(kTilesAttr);
  if (!list)
    return kernel.emitOpError(
        "needs --lt-choose-tiles first; --convert-nd-to-lt runs all the passes");
  Tiles tiles;
  bool isValid = !list.empty();
  for (Attribute entry : list) {
    auto sizes = dyn_cast<DictionaryAttr>(entry);
    auto size = [&](StringRef name, int64_t otherwise) {
      auto number = sizes ? sizes.getAs<IntegerAttr>(name) : nullptr;
      int64_t value = number ? number.getValue().getLimitedValue(INT64_MAX) : otherwise;
      isValid &= value >= 1 && value <= kMostSize;
      return value;
    };
    tiles.push_back({size("rows", 0), size("columns", 0), size("depth", 1),
                     sizes && sizes.contains("whole_rows")});
  }
  if (!isValid)
    return kernel.emitOpError("needs a list of local_tiles, each with rows and columns from 1 to ")
           << kMostSize;
  return tiles;
}

std::unique_ptr<LoopNest> readNest(FusedKernelOp kernel, kernel::Symbols &symbols) {
  std::unique_ptr<LoopNest> nest =
      kernel::readLoopNest(kernel, symbols, /*isPlain=*/false, /*mayWiden=*/true);
  // A tile must not span two matrices of a batch.
  if (nest && !nest->product)
    simplifyLoops(*nest);
  return nest;
}

static int64_t countDenseLoads(const LoopNest &nest, Loop along, Loop beside) {
  return llvm::count_if(
      nest.order, [&](Node *node) { return nest.isDense(node, along) && node->uses[beside]; });
}

Layout::Layout(const LoopNest &nest) : others(nest.outerLoops) {
  auto takeLast = [&] { return others.empty() ? kNoLoop : others.pop_back_val(); };
  if (!nest.rows.empty()) {
    Loop kept = takeLast(), swept = nest.rows[0].empty() ? kNoLoop : nest.rows[0].back();
    bool runsDown = kept != kNoLoop && swept != kNoLoop &&
                    countDenseLoads(nest, kept, swept) > countDenseLoads(nest, swept, kept);
    kind = runsDown ? Columns : Rows;
    std::tie(down, across) = runsDown ? std::pair(swept, kept) : std::pair(kept, swept);
    return;
  }
  across = takeLast();
  if (nest.product) {
    kind = Product;
    down = takeLast();
    return;
  }
  auto crosses = [&](Loop loop) {
    return llvm::any_of(nest.order, [&](Node *node) {
      return nest.isDense(node, loop) && node->uses[across] && !nest.isDense(node, across);
    });
  };
  const Loop *chosen = llvm::find_if(others, crosses);
  transposes = chosen != others.end();
  // Failing that, the last loop with enough rows to fill a tile.
  auto rank = [&](Loop loop) { return std::min(nest.symbols.estimate(nest.sizes[loop]), 16.0); };
  if (!transposes)
    for (const Loop &loop : others)
      chosen = chosen == others.end() || rank(loop) >= rank(*chosen) ? &loop : chosen;
  if (chosen != others.end()) {
    down = *chosen;
    others.erase(chosen);
  }
}

ScatterShape::ScatterShape(TensorScatterOp op, kernel::Symbols &symbols) {
  kernel::Polynomials sizes = symbols.shapeOf(op.getResult());
  ArrayRef<Polynomial> shape = sizes;
  size_t axis = op.getAxis(), batchAxes = op.getBatchAxes();
  planes = productOf(shape.take_front(axis));
  planesPerBatch = productOf(shape.slice(batchAxes, axis - batchAxes));
  rows = shape[axis];
  columns = productOf(shape.drop_front(axis + 1));
  indices = productOf(ArrayRef(symbols.shapeOf(op.getIndices())).drop_front(batchAxes));
}

} // namespace piton::device
