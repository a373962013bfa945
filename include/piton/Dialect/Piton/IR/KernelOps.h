// Fused kernels, their schedules, and the op that runs one.
#pragma once

#include "piton/Dialect/Piton/IR/PitonOps.h"

#include "piton/Dialect/Piton/IR/KernelEnums.h.inc"
#define GET_ATTRDEF_CLASSES
#include "piton/Dialect/Piton/IR/KernelAttrs.h.inc"
#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/KernelOps.h.inc"
