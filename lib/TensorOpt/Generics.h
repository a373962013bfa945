// Small ways to build and to recognise `linalg.generic`s, which the rewrites ahead of fusion share.
#pragma once

#include "piton/Dialect/Piton/IR/LayerOps.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::kernel {

/// The replacement is reshaped, if its type is another.
void replace(Operation *op, Value replacement);

/// With a `?` for each size that is no literal.
RankedTensorType tensorType(Type element, ArrayRef<Expr> sizes);
Value emptyOf(Emitter &e, Type element, ArrayRef<Expr> sizes);
Value emptyLike(Emitter &e, Value tensor);
Value filled(Emitter &e, Value scalar, ArrayRef<Expr> sizes);
Value reshaped(Emitter &e, Value tensor, ArrayRef<Expr> sizes);
/// `map` takes an index of `empty` to that of the tensor's element which goes there.
Value copied(Emitter &e, Value tensor, AffineMap map, Value empty);
/// The result's axis `i` is the tensor's axis `order[i]`.
Value transposed(Emitter &e, Value tensor, ArrayRef<int64_t> order);

/// Takes an element of each input, and then the result's so far.
using ElementBody = function_ref<Expr(ArrayRef<Expr>)>;
/// The last map is that of `init`, and the loops that it lacks are reduced.
linalg::GenericOp buildGeneric(Emitter &e, ValueRange inputs, Value init, ArrayRef<AffineMap> maps,
                               ElementBody body);
/// Of tensors of one shape.
Value mapElements(Emitter &e, ValueRange inputs, Type element, ElementBody body);

/// Whether kernels know its form, and so may fuse it.
bool isRegular(linalg::GenericOp op);
/// Whether an index moves with more than one loop, as the windows of a convolution do.
bool hasWindows(AffineMap map);
/// Whether it only puts the axes of its one input in another order.
bool isTranspose(Operation *op);
/// Whether it adds up the products of two inputs' elements, and does nothing else.
bool isSumOfProducts(linalg::GenericOp op);
/// The scalar that all of a tensor's elements are, or null.
Value uniformValueOf(Emitter &e, Value tensor);

} // namespace piton::kernel
