// The ops of TensorOps.td, and what passes ask of any tensor.
#pragma once

#include "piton/Dialect/Piton/IR/Emitter.h"

#include "mlir/Interfaces/DestinationStyleOpInterface.h"

#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/TensorOps.h.inc"

namespace piton {

inline bool isTensorOrStack(Type type) { return isa<TensorType, StackType>(type); }
/// Whether an op itself takes or gives one of those or could, or is a function that takes one.
bool hasTensors(Operation *op);
inline int64_t rankOf(Value tensor) { return llvm::cast<ShapedType>(tensor.getType()).getRank(); }

/// The tensor whose memory a reshaped one shares.
Value originOf(Value tensor);
/// The operand that a result takes the place of, and so has the sizes of; or null.
Value destinationOf(Value tensor);
/// The dynamic sizes of a tensor, if the op that makes it has them as operands.
ValueRange statedSizesOf(Value tensor);
/// All its sizes. One that no op states becomes a `tensor.dim` right after the tensor.
Exprs sizesOf(Emitter &e, Value tensor);
/// The same as the ops on slices take them: an attribute for each size that its type has.
SmallVector<OpFoldResult> mixedSizesOf(Emitter &e, Value tensor);
Expr numberOf(Emitter &e, OpFoldResult number);
/// The sizes for which a type has a `?`.
SmallVector<Value> dynamicSizes(Emitter &e, Type type, ArrayRef<Expr> sizes);
Value createEmpty(Emitter &e, Type type, ArrayRef<Expr> sizes);
TensorReshapeOp createReshape(Emitter &e, Value tensor, Type type, ArrayRef<Expr> sizes);

/// Whether it is a sum of multiples of loops, and a constant.
bool isLinear(AffineExpr index);
inline bool isLinear(AffineMap map) {
  return llvm::all_of(map.getResults(), [](AffineExpr index) { return isLinear(index); });
}

/// On a `linalg.generic`: it runs one element at a time, in the order of its loops.
inline constexpr StringLiteral kInOrderAttr = "in_order";

/// Whether two sizes can be equal.
inline bool mayBeEqual(int64_t a, int64_t b) {
  return a == b || ShapedType::isDynamic(a) || ShapedType::isDynamic(b);
}

// In memory, an `i1` takes a byte.
Type memoryType(Type element);
int64_t bytesOf(Type element);
Expr fromMemory(const Expr &loaded, Type element);
Expr toMemory(const Expr &value);

} // namespace piton
