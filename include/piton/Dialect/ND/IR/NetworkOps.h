// The ops of NetworkOps.td.
#pragma once

#include "piton/Dialect/ND/IR/Expansion.h"

#define GET_OP_CLASSES
#include "piton/Dialect/ND/IR/NetworkOps.h.inc"
