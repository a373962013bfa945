// Registers the ops of TileOps.td.

#include "piton/Dialect/Piton/IR/TileOps.h"

using namespace piton;

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/TileOps.cpp.inc"

void PitonDialect::addTileOps() {
  addOperations<
#define GET_OP_LIST
#include "piton/Dialect/Piton/IR/TileOps.cpp.inc"
      >();
}
