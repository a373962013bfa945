// The ops of LayerOps.td.
#pragma once

#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "piton/Dialect/Piton/IR/LayerEnums.h.inc"
#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/LayerOps.h.inc"
