// A kernel's buffers: which one a view is of, where they are made, and what they take.
#pragma once

#include "LtBuilder.h"

namespace piton::device {

/// The functions that work on no tensors.
SmallVector<func::FuncOp> kernelsIn(ModuleOp module);

/// The buffers, queues and memrefs that a view may be of.
SetVector<Value> rootsOf(Value view);

/// `lt.reduce_sum` and its kin, whose third operand is a work tensor.
bool isTotalReduction(Operation *op);
/// Whether it is a buffer that nothing uses but as such a work tensor.
bool isOnlyWorkSpace(Value view);

/// The most that the buffers of static size can take, if none is ever given back.
int64_t localBytesOf(Region &region);

/// What `--lt-place-buffers` does to one kernel.
LogicalResult placeBuffers(func::FuncOp kernel, int64_t shareAbove);

} // namespace piton::device
