// The ops that ElementwiseOps.td declares.
#pragma once

#include "piton/Dialect/LT/IR/LTDialect.h"

#define GET_OP_CLASSES
#include "piton/Dialect/LT/IR/ElementwiseOps.h.inc"
