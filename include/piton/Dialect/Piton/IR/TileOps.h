// The ops of TileOps.td.
#pragma once

#include "piton/Dialect/Piton/IR/PitonOps.h"

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/TileOps.h.inc"

namespace piton {

/// On a module: for each global of panels its name, the constant that it is packed from, and a
/// `PanelLayout`.
inline constexpr StringLiteral kPanelsAttr = "piton.panels";

inline bool isTileOp(Operation *op) {
  return isa<MatmulTileOp, TransposeTileOp, InterleaveOp, ScanRowOp, MaskBitsOp>(op);
}

} // namespace piton
