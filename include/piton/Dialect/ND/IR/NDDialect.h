// The `nd` dialect: its types, and what its ops share.
#pragma once

#include "piton/Dialect/Piton/IR/Emitter.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include "piton/Dialect/ND/IR/NDDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/ND/IR/NDTypes.h.inc"

namespace piton::nd {

/// On a module: its `nd` ops are all core ops, or element-wise ops whose rules have been checked.
inline constexpr StringLiteral kDecomposedAttr = "nd.decomposed";

/// On a module: what of that core `linalg` can express has been lowered to it.
inline constexpr StringLiteral kLoweredAttr = "nd.lowered";

/// A tensor's sizes, with 0 counted as 1, multiply to at most this, so no offset overflows.
inline constexpr int64_t kMaxElements = int64_t{1} << 56;
inline constexpr int64_t kMaxRank = 32;

/// Whether a tensor may hold this type.
bool isElementType(Type type);
/// Whether it is a ranked tensor of such elements, within the limits above.
bool isTensorType(Type type);
/// Whether it is a tensor type, or one of this dialect.
bool isNdType(Type type);

// The syntax and the rules that all `Operator`s share.
ParseResult parseOperator(OpAsmParser &parser, OperationState &state);
void printOperator(Operation *op, OpAsmPrinter &printer);
LogicalResult verifyOperator(Operation *op);

/// The dynamic sizes of a tensor, if its maker has them as operands.
ValueRange statedSizes(Value tensor);
/// The sizes of a tensor in decomposed code, as its makers state them.
Exprs sizesOf(Emitter &e, Value tensor);

// Each family of ops is compiled on its own, to keep the build quick.
void addArrayOps(NdDialect &dialect);
void addCoreOps(NdDialect &dialect);
void addElementwiseOps(NdDialect &dialect);
void addMathOps(NdDialect &dialect);
void addProgramOps(NdDialect &dialect);
void addStructuredOps(NdDialect &dialect);

template <typename... Ops>
void addOps(NdDialect &dialect) {
  (RegisteredOperationName::insert<Ops>(dialect), ...);
}

} // namespace piton::nd
