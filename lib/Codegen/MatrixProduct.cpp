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
  int64_t registers =
      evenPiece(columns.isLiteral() ? ceilDiv(columns, width) : Expr(), target.vectorRegisters / 8);
  // A quarter of the registers is left for the factors.
  int64_t mostRows = std::min(target.vectorRegisters * 3 / 4 / registers, kMostRows);
  return {evenPiece(rows, mostRows), registers * width,
          std::min(target.l2Bytes / 2, kLargestPanel) / (registers * width * bytes)};
}

MatrixProduct::MatrixProduct(Emitter &e, Type element, ProductTiles tiles, const Sizes &sizes)
    : e(e), element(element), tiles(tiles), depth(sizes.depth),
      layers(max(ceilDiv(depth, tiles.depth), 1)), layerDepth(max(ceilDiv(depth, layers), 1)),
      lastRows(sizes.rows.constant().value_or(0) % tiles.rows),
      panel(e.temporary(layerDepth * panelStride())),
      sums(e.temporary(select(layers == 1, tiles.rows, roundUp(sizes.blockRows, tiles.rows)) *
                       panelStride())) {}

int64_t MatrixProduct::panelStride() const { return tiles.columns * bytesOf(element); }

void MatrixProduct::multiplyTile(const Block &block, const Expr &row, const Expr &first,
                                 const Expr &count, const Address &tile) {
  Expr usedRows = min(block.rows - row, tiles.rows);
  Address left = block.left + (row * block.rowStride + first * block.depthStride), right = panel;
  Value ahead, aheadBytes;
  if (block.packed.buffer) {
    // The tiles share the fetching of what follows, so that memory is read at an even pace.
    right = block.packed + first * panelStride();
    Expr share = ceilDiv(panelStride(), ceilDiv(block.rows, tiles.rows));
    ahead = e.pointer(right + count * (panelStride() + row / tiles.rows * share));
    aheadBytes = e.value(share);
  }
  auto multiplyRows = [&](int64_t rows) {
    MatmulTileOp::create(e, rows, tiles.columns, element, e.pointer(left), e.value(block.rowStride),
                         e.value(block.depthStride), e.value(usedRows), e.pointer(right),
                         e.value(count), e.pointer(tile), e.value(first > 0), ahead, aheadBytes);
  };
  e.when(
      lastRows == 0 ? Expr(false) : usedRows == lastRows, [&] { multiplyRows(lastRows); },
      [&] { multiplyRows(tiles.rows); });
}

void MatrixProduct::multiply(const Block &block) {
  e.loop(0, layers, 1, [&](const Expr &layer) {
    Expr first = layer * layerDepth, count = min(depth - first, layerDepth);
    if (!block.packed.buffer) {
      // Left-over bytes could be subnormal numbers, which are slow to multiply.
      e.when(block.columns < tiles.columns, [&] {
        e.lanes(count * tiles.columns, 0, [&] { e.write(e.typed(0, element), panel); });
      });
      block.pack(first, count, panel);
    }
    e.loop(0, block.rows, tiles.rows, [&](const Expr &row) {
      Address tile = sums + select(layers == 1, 0, row) * panelStride();
      if (block.beforeTile && !block.packed.buffer)
        block.beforeTile(first, count, row);
      multiplyTile(block, row, first, count, tile);
      e.when(layer == layers - 1, [&] {
        e.loop(0, min(block.rows - row, tiles.rows), 1,
               [&](const Expr &own) { block.finishRow(row + own, tile + own * panelStride()); });
      });
    });
  });
}
