// The matrix product, for `lt.matmul` and for tensors alike.

#include "piton/Codegen/MatrixProduct.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Dialect/Piton/IR/TileOps.h"

using namespace piton;

/// The size, at most `most`, that cuts a known count into the fewest pieces, and most evenly.
static int64_t evenPiece(const Expr &count, int64_t most) {
  int64_t total = std::max<int64_t>(count.constant().value_or(most), 1);
  return llvm::divideCeilSigned(total, llvm::divideCeilSigned(total, most));
}

ProductTiles ProductTiles::choose(const Target &target, Type element, const Expr &rows,
                                  const Expr &columns) {
  // A larger panel gains nothing, and each row of a tile takes a general register.
  constexpr int64_t kLargestPanel = 256 << 10, kMostRows = 8;
  int64_t bytes = bytesOf(element), width = target.lanesOf(bytes);
  Expr across = columns.isLiteral() ? ceilDiv(columns, width) : Expr();
  int64_t most = target.vectorRegisters / 8, registers = evenPiece(across, most);
  // One more is worth its fewer rows if it leaves no register idle.
  if (((across % registers != 0) & (across % (most + 1) == 0)).isTrue())
    registers = most + 1;
  // A quarter of the registers is left for the factors.
  int64_t mostRows = std::min(target.vectorRegisters * 3 / 4 / registers, kMostRows);
  return {evenPiece(rows, mostRows), registers * width,
          std::min(target.l2Bytes / 2, kLargestPanel) / (registers * width * bytes)};
}

MatrixProduct::MatrixProduct(Emitter &e, Type element, ProductTiles tiles, Shape given)
    : e(e), element(element), tiles(tiles), shape(given),
      layers(max(ceilDiv(shape.depth, tiles.depth), 1)),
      layerDepth(max(ceilDiv(shape.depth, layers), 1)) {
  if (shape.run) {
    shape.run = max(*shape.run, 1);
    layerDepth = roundUp(layerDepth, *shape.run);
    layers = max(ceilDiv(shape.depth, layerDepth), 1);
  }
  int64_t blockStride = tiles.panels * panelStride();
  if (!shape.isPacked)
    panels = e.temporary(layerDepth * blockStride);
  sums = e.temporary(select(layers == 1, tiles.rows, roundUp(shape.blockRows, tiles.rows)) *
                     blockStride);
}

int64_t MatrixProduct::panelStride() const { return tiles.columns * bytesOf(element); }

void MatrixProduct::forEachPatch(const Block &block, const Expr &first, const Expr &count,
                                 function_ref<void(const Patch &)> body) {
  if (tiles.panels == 1)
    return body({first, count, 0, block.columns});
  bool areWhole = (block.columns % tiles.columns).is(0);
  e.loop(0, block.columns, tiles.columns, [&](const Expr &column) {
    body({first, count, column,
          areWhole ? tiles.columns : min(block.columns - column, tiles.columns)});
  });
}

Address MatrixProduct::panelOf(const Block &block, const Patch &patch) const {
  Expr across = patch.firstColumn * bytesOf(element);
  return shape.isPacked ? block.packed + (across * shape.depth + patch.firstRow * panelStride())
                        : panels + across * layerDepth;
}

void MatrixProduct::multiplyTile(const Block &block, const Patch &patch, const Expr &row,
                                 const Address &tile) {
  Expr usedRows = min(block.rows - row, tiles.rows);
  Address panel = panelOf(block, patch);
  Value offsets = block.rowOffsets.buffer ? e.pointer(block.rowOffsets + row * 8) : Value();
  // The tiles share the fetching of the panels that follow, so that memory is read at an even pace.
  Expr share = shape.isPacked ? ceilDiv(panelStride(), ceilDiv(block.rows, tiles.rows)) : 0;
  Address next = panel + patch.rows * (tiles.panels * panelStride() + row / tiles.rows * share);
  // Past the end there may be no page, and looking for one at each step takes ten times as long.
  if (shape.isPacked)
    next.offset = min(next.offset, block.packedBytes - patch.rows * share);

  auto multiplyRun = [&](const Expr &done, const Expr &count, const Expr &offset) {
    Address left = block.left + (offsets ? offset : offset + row * block.rowStride);
    auto multiplyRows = [&](int64_t rows) {
      MatmulTileOp::create(e, rows, tiles.columns, element,
                           shape.dot ? DotKindAttr::get(e.getContext(), *shape.dot) : nullptr,
                           e.pointer(left), e.value(block.rowStride), e.value(block.depthStride),
                           e.value(usedRows), offsets, e.pointer(panel + done * panelStride()),
                           e.value(count), e.pointer(tile), e.value(tiles.panels * panelStride()),
                           e.value(patch.firstRow + done > 0),
                           shape.isPacked ? e.pointer(next + done * share) : Value(),
                           shape.isPacked ? e.value(share) : Value());
    };
    int64_t lastRows = shape.rows.constant().value_or(0) % tiles.rows;
    e.when(
        lastRows == 0 ? Expr(false) : usedRows == lastRows, [&] { multiplyRows(lastRows); },
        [&] { multiplyRows(tiles.rows); });
  };
  if (!shape.run)
    return multiplyRun(0, patch.rows, patch.firstRow * block.depthStride);
  // Without any depth, the sums must still become zero.
  e.loop(0, max(patch.rows, 1), *shape.run, [&](const Expr &done) {
    multiplyRun(done, min(*shape.run, shape.depth), block.offsetOfRun(patch.firstRow + done));
  });
}

void MatrixProduct::multiply(const Block &block) {
  int64_t blockStride = tiles.panels * panelStride();
  e.loop(0, layers, 1, [&](const Expr &layer) {
    Expr first = layer * layerDepth, count = min(shape.depth - first, layerDepth);
    if (!shape.isPacked)
      forEachPatch(block, first, count, [&](const Patch &patch) {
        Address panel = panelOf(block, patch);
        // Left-over bytes could be subnormal numbers, which are slow to multiply.
        e.when(patch.columns < tiles.columns, [&] {
          e.lanes(count * tiles.columns, 0, [&] { e.write(e.typed(0, element), panel); });
        });
        block.pack(patch, panel);
      });
    e.loop(0, block.rows, tiles.rows, [&](const Expr &row) {
      Address tile = sums + select(layers == 1, 0, row) * blockStride;
      forEachPatch(block, first, count, [&](const Patch &patch) {
        if (block.beforeTile && !shape.isPacked)
          block.beforeTile(patch, row);
        multiplyTile(block, patch, row, tile + patch.firstColumn * bytesOf(element));
      });
      e.when(layer == layers - 1, [&] {
        e.loop(0, min(block.rows - row, tiles.rows), 1,
               [&](const Expr &own) { block.finishRow(row + own, tile + own * blockStride); });
      });
    });
  });
}
