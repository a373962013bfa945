// The matrix product, for `lt.matmul` and for tensors alike.
//
// A few of the right matrix's columns are copied into a panel, which stays in the second cache. A
// tile of sums that fills the registers then runs down the panel, for each few rows of the left
// matrix. Each row of a tile is handed on while it is still in the first cache.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/LayerOps.h"

namespace piton {

struct ProductTiles {
  /// The best for a product with so many rows and columns, which may be unknown.
  static ProductTiles choose(const Target &target, Type element, const Expr &rows,
                             const Expr &columns);

  /// Of the tile in registers.
  int64_t rows = 1, columns = 1;
  /// The most rows of a panel.
  int64_t depth = 1 << 16;
  /// The most panels of a block.
  int64_t panels = 1;
};

/// Multiplies blocks of the left matrix's rows by a few panels of the right matrix.
class MatrixProduct {
public:
  struct Shape {
    /// Of the whole left matrix, and of the largest block.
    Expr rows, blockRows;
    Expr depth;
    /// If there is one, only runs of this length lie evenly along the depth of the left matrix.
    std::optional<Expr> run = {};
    /// Whether all the panels lie in memory already, one after the other.
    bool isPacked = false;
    std::optional<DotKind> dot = {};
  };
  /// It takes its buffers where it is made.
  MatrixProduct(Emitter &e, Type element, ProductTiles tiles, Shape shape);

  /// Some of the right matrix's rows, and at most one panel's columns within a block.
  struct Patch {
    Expr firstRow, rows, firstColumn, columns;
  };
  struct Block {
    Address left;
    /// Of the left matrix, in bytes.
    Expr rowStride, depthStride;
    Expr rows, columns;
    /// Copies a patch into a panel, unless the product is packed.
    function_ref<void(const Patch &, const Address &panel)> pack;
    /// Takes the sums of one of the block's rows.
    function_ref<void(const Expr &row, const Address &sums)> finishRow;
    /// If there is one, it runs ahead of the tile at `row`, unless the product is packed.
    function_ref<void(const Patch &, const Expr &row)> beforeTile = {};
    /// If the product is packed: the block's first panel, and the bytes of all in that buffer.
    Address packed = {};
    Expr packedBytes = 0;
    /// If it has a buffer, it lists where each row of the left matrix lies, in place of the stride.
    Address rowOffsets = {};
    /// Where the run lies that starts at a depth, if there are runs.
    function_ref<Expr(const Expr &)> offsetOfRun = {};
  };
  void multiply(const Block &block);

  /// From one row of a panel to the next.
  int64_t panelStride() const;

private:
  void forEachPatch(const Block &block, const Expr &first, const Expr &count,
                    function_ref<void(const Patch &)> body);
  Address panelOf(const Block &block, const Patch &patch) const;
  void multiplyTile(const Block &block, const Patch &patch, const Expr &row, const Address &tile);

  Emitter &e;
  Type element;
  ProductTiles tiles;
  Shape shape;
  /// A product that is too deep for one panel takes several layers, each of `layerDepth`.
  Expr layers, layerDepth;
  Address panels, sums;
};

} // namespace piton
