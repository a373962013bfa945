// Writes a convolution, or any other sum of products, as a product of matrices.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::kernel {

/// Gives whether it has replaced the op. That has a plain result, and starts from its identity.
bool rewriteAsMatrixProduct(linalg::GenericOp op);

} // namespace piton::kernel
