// The matrix product, for `lt.matmul` and for tensors alike.
//
// A few of the right matrix's columns are copied into a panel, which stays in the second cache. A
// tile of sums that fills the registers then runs down the panel, for each few rows of the left
// matrix. Each row of a tile is handed on while it is still in the first cache.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Emitter.h"

namespace piton {

struct ProductTiles {
  /// The best for a product with so many rows and columns, which may be unknown.
  static ProductTiles choose(const Target &target, Type element, const Expr &rows,
                             const Expr &columns);

  /// Of the tile in registers.
  int64_t rows = 1, columns = 1;
  /// The most rows of a panel.
  int64_t depth = 1 << 16;
};

/// Multiplies blocks of the left matrix's rows by one panel's width of the right matrix.
class MatrixProduct {
public:
  struct Sizes {
    /// Of the whole left matrix, and of the largest block.
    Expr rows, blockRows;
    Expr depth;
  };
  /// It takes its buffers where it is made.
  MatrixProduct(Emitter &e, Type element, ProductTiles tiles, const Sizes &sizes);

  struct Block {
    Address left;
    /// Of the left matrix, in bytes.
    Expr rowStride, depthStride;
    Expr rows, columns;
    /// Copies `count` rows of the right matrix, from `first` on, into the panel.
    function_ref<void(const Expr &first, const Expr &count, const Address &panel)> pack;
    /// Takes the sums of one of the block's rows.
    function_ref<void(const Expr &row, const Address &sums)> finishRow;
    /// If there is one, it runs ahead of the tile at `row`, with the same rows as `pack`.
    function_ref<void(const Expr &first, const Expr &count, const Expr &row)> beforeTile = {};
    /// If it has a buffer, the whole panel lies there already, and the next one follows it.
    Address packed = {};
  };
  void multiply(const Block &block);

  /// From one row of the panel to the next.
  int64_t panelStride() const;

private:
  void multiplyTile(const Block &block, const Expr &row, const Expr &first, const Expr &count,
                    const Address &tile);

  Emitter &e;
  Type element;
  ProductTiles tiles;
  /// A product that is too deep for one panel takes several layers, each of `layerDepth`.
  Expr depth, layers, layerDepth;
  /// The rows of the last tile, if it is known to have fewer; or else 0.
  int64_t lastRows;
  Address panel, sums;
};

} // namespace piton
