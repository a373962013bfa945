// The ops that LAPACK computes.
#pragma once

#include "piton/Dialect/ND/IR/Expansion.h"

namespace piton::nd {

/// `nd.eig`, or without vectors `nd.eigvals`.
Items eigen(Expansion &op, bool withVectors);
/// Of each matrix in the last two axes.
Tensor largestSingularValue(const Tensor &x);

} // namespace piton::nd
