// The tiles of a fused kernel in local memory, and the loops that they run along.
#pragma once

#include "Area.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/TensorOpt/LoopNest.h"

namespace piton::device {

using kernel::kNoLoop;
using kernel::Loop;
using kernel::LoopList;
using kernel::LoopNest;
using kernel::LoopSet;
using kernel::Node;
using kernel::Polynomial;

inline constexpr StringLiteral kTilesAttr = "local_tiles";

struct Tile {
  int64_t rows = 1, columns = 1, depth = 1;
  /// It applies only where a row has from 1 to `columns` elements.
  bool hasWholeRows = false;
};
using Tiles = SmallVector<Tile, 3>;

Attribute toAttribute(MLIRContext *context, ArrayRef<Tile> tiles);
/// Fails, after an error, if the kernel's attribute is missing or malformed.
FailureOr<Tiles> tilesOf(FusedKernelOp kernel);

/// How a nest's loops lie in a tile, which is a matrix whose lanes run along its rows.
struct Layout {
  enum Kind : uint8_t {
    Elementwise,
    Rows,    ///< Sweeps run along the lanes.
    Columns, ///< Sweeps run down the tile.
    Product,
  };

  explicit Layout(const LoopNest &nest);
  /// Whether one tile can hold all that is swept, given enough columns.
  bool canKeepRows(const LoopNest &nest) const {
    return kind == Rows && nest.rows.size() == 1 && nest.rows[0].size() == 1;
  }

  Kind kind = Elementwise;
  /// Where there are several sweeps, these are the loops of the first.
  Loop down = kNoLoop, across = kNoLoop;
  /// The outer loops that a tile has one index of.
  LoopList others;
  /// Whether a load's neighbouring elements lie down the tile.
  bool transposes = false;
};

/// The nest with its loops merged, or null after an error.
std::unique_ptr<LoopNest> readNest(FusedKernelOp kernel, kernel::Symbols &symbols);

/// A scatter's result is `planes` matrices, and each index names a row.
struct ScatterShape {
  ScatterShape(TensorScatterOp op, kernel::Symbols &symbols);
  Polynomial planes, planesPerBatch, rows, columns, indices;
};

/// Writes a fused kernel as a function ahead of it, or gives null after an error.
func::FuncOp writeKernel(FusedKernelOp kernel, ArrayRef<Tile> tiles, ArrayRef<std::string> names);

} // namespace piton::device
