// The ops of CoreOps.td.
#pragma once

#include "piton/Dialect/ND/IR/Expansion.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/CoreOps.h.inc"
