// The rewrites of `--piton-form-products`. Each says whether it has replaced a sum of products.
#pragma once

#include "Constants.h"
#include "Generics.h"
#include "piton/Codegen/Target.h"

namespace piton::kernel {

/// By a bare product of matrices, whose factors are converted ahead and, if need be, copied.
bool unfoldProduct(linalg::GenericOp op);
/// By a product of Winograd's transforms.
bool useWinograd(linalg::GenericOp op, const Constants &constants);
/// By a product of words that hold several numbers.
bool useDotProducts(linalg::GenericOp op, const Target &target);

} // namespace piton::kernel
