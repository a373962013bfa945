// The `nd` dialect: its types, and what its ops share.
#pragma once

#include "piton/Dialect/Piton/IR/Emitter.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include "piton/Dialect/ND/IR/NDDialect.h.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/ND/IR/NDTypes.h.inc"

namespace piton::nd {

/// A tensor's sizes, with 0 counted as 1, multiply to at most this, so no offset overflows.
inline constexpr int64_t kMaxElements = int64_t{1} << 56;
inline constexpr int64_t kMaxRank = 32;

/// Whether a tensor may hold this type.
bool isElementType(Type type);
/// Whether it is a ranked tensor of such elements, within the limits above.
bool isTensorType(Type type);
/// Whether it is a tensor, a stack, or a type of this dialect.
bool isNdType(Type type);

/// Whether it has a dialect's prefix, and so is not the op's own or a misspelling of one.
inline bool isAnnotation(NamedAttribute attribute) {
  return attribute.getName().strref().contains('.');
}

// The syntax and the rules that all `Operator`s share.
ParseResult parseOperator(OpAsmParser &parser, OperationState &state);
void printOperator(Operation *op, OpAsmPrinter &printer);
LogicalResult verifyOperator(Operation *op);
/// Those of an op that has none yet. A failure has been reported at the op's location.
FailureOr<SmallVector<Type>> inferResultTypes(Operation *op);
LogicalResult inferResultTypes(StringRef name, Location location, ValueRange operands,
                               DictionaryAttr attributes, RegionRange regions,
                               SmallVectorImpl<Type> &inferred);

/// Whether an op, or one inside it, is of `nd` or has a tensor.
bool usesTensors(Operation *op);

// Each family of ops is compiled on its own, to keep the build quick.
void addArrayOps(NdDialect &dialect);
void addCoreOps(NdDialect &dialect);
void addElementwiseOps(NdDialect &dialect);
void addMathOps(NdDialect &dialect);
void addNetworkOps(NdDialect &dialect);
void addProgramOps(NdDialect &dialect);
void addStructuredOps(NdDialect &dialect);
void addDerivatives(MLIRContext &context);

} // namespace piton::nd
