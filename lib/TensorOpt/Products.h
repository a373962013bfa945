// The rewrites of `--piton-form-products`. Each gives what takes the place of a sum of products, or
// null if it leaves that alone.
#pragma once

#include "Constants.h"
#include "Generics.h"
#include "piton/Codegen/Target.h"

namespace piton::kernel {

/// A bare product of matrices, whose factors are converted ahead and, if need be, copied.
linalg::GenericOp unfoldProduct(linalg::GenericOp op);
/// A product of Winograd's transforms.
linalg::GenericOp useWinograd(linalg::GenericOp op, const Constants &constants);
/// A product of words that hold several numbers.
Value useDotProducts(linalg::GenericOp op, const Target &target);

} // namespace piton::kernel
