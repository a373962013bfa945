// Lets Piton's code name MLIR's classes without a prefix.
#pragma once

#include "mlir/Support/LLVM.h"

namespace piton {
using namespace mlir;
} // namespace piton
