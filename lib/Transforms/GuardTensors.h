// The guards of `linalg` and `tensor` ops.
#pragma once

#include "piton/Dialect/Piton/IR/TensorOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton {

/// In one tensor. No sum or byte count of such sizes overflows.
inline constexpr int64_t kMostElements = int64_t{1} << 40;

/// Guards any such op but a `linalg.generic`, and leaves other ops alone.
void guardTensorOp(Operation *op);
/// Guards the op and its body. `guardInPlace` guards a scalar op where it stands.
void guardGeneric(linalg::GenericOp op, function_ref<void(Operation *)> guardInPlace);

/// Guards that the operands agree on each loop's size, and hold all that a linear map reaches.
/// Gives the sizes.
Exprs guardLoopSizes(Emitter &e, linalg::LinalgOp op);
/// Gives the slice's sizes.
Exprs guardSlice(Emitter &e, OffsetSizeAndStrideOpInterface op, Value whole);
void guardEqualSizes(Emitter &e, ArrayRef<Expr> sizes, ArrayRef<Expr> needed);
/// Against those that a type states.
void guardStaticSizes(Emitter &e, ArrayRef<Expr> sizes, ShapedType type);
void guardIndex(Emitter &e, const Expr &index, size_t axis, const Expr &size);
void guardIndices(Emitter &e, ArrayRef<Expr> indices, ArrayRef<Expr> sizes);

} // namespace piton
