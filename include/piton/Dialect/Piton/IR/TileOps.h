// The ops of TileOps.td.
#pragma once

#include "piton/Dialect/Piton/IR/LayerOps.h"

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/TileOps.h.inc"

namespace piton {

inline bool isTileOp(Operation *op) {
  return isa<MatmulTileOp, TransposeTileOp, InterleaveOp, ScanRowOp, MaskBitsOp>(op);
}

} // namespace piton
