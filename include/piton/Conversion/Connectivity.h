// Which sources a gradient's target depends on.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton::nd {

/// One flag for each result of the module's last `nd.gradient`. It decomposes the module, whose
/// tapes must have no calls. A failure has been reported.
FailureOr<SmallVector<bool>> findConnectedSources(ModuleOp module);

} // namespace piton::nd
