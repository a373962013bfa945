// `lt` in, Ascend C out.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

namespace piton::device {

/// For a module that `buildDevicePipeline` has prepared. Fails after an error at the op to change.
FailureOr<std::string> printAscendC(ModuleOp module);

/// Letters and digits, with single underscores between them: C++ reserves double ones.
std::string identifier(StringRef text);

} // namespace piton::device
