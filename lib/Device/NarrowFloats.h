// Python's floats, for a device that has no `f64`.
#pragma once

#include "LtBuilder.h"

namespace piton::device {

/// Turns a kernel's `f64` scalars into `f32`, and warns where that may change a result.
void narrowFloats(func::FuncOp kernel);

} // namespace piton::device
