// The `piton` dialect.
#pragma once

#include "piton/Runtime/Abi.h"
#include "piton/Support/MLIR.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace piton {
LogicalResult verifyResultSizes(Operation *op);
} // namespace piton

#include "piton/Dialect/Piton/IR/PitonDialect.h.inc"
#include "piton/Dialect/Piton/IR/PitonInterfaces.h.inc"
#define GET_TYPEDEF_CLASSES
#include "piton/Dialect/Piton/IR/PitonTypes.h.inc"
#define GET_OP_CLASSES
#include "piton/Dialect/Piton/IR/PitonOps.h.inc"

namespace piton {

/// On a memref argument: it is an output of the run.
inline constexpr StringLiteral kOutAttr = "piton.out";
/// On an output: nobody named it one, so a run need not write it.
inline constexpr StringLiteral kInferredAttr = "piton.inferred";
/// On an argument of type `memref<?xui8>`: it takes an array of any type, as its bytes.
inline constexpr StringLiteral kBytesAttr = "piton.bytes";
/// On such an argument: the layout of a struct, which a host may give as JSON. It has a `name`, its
/// `bytes` and its `fields`. A field has a `name`, an `offset`, and a `type` that is a scalar's or
/// another layout; it may have a `shape`, and be `optional`. With `by_value`, a host must give all
/// the bytes.
inline constexpr StringLiteral kStructAttr = "piton.struct";
/// On a module: it follows Ascend C's API, whose tensors have no position and whose work tensors
/// have rules.
inline constexpr StringLiteral kAscendApiAttr = "piton.ascend_api";
/// On a module: that, and it may do what is harmless on the device, such as an op with a mask of 0.
inline constexpr StringLiteral kDeviceIdiomsAttr = "piton.device_idioms";
/// On a module: whether the vendor's compiler would order vector ops and scalar accesses.
inline constexpr StringLiteral kAutoSyncAttr = "piton.auto_sync";
/// On a module: its ops were admitted and guarded, so what it now holds is trusted.
inline constexpr StringLiteral kGuardedAttr = "piton.guarded";
/// On a module: the CPU that it is compiled for.
inline constexpr StringLiteral kTargetAttr = "piton.target";
/// On a module whose kernels have been lowered: whether they report to the checker.
inline constexpr StringLiteral kWatchedAttr = "piton.watched";
/// On the wrapper of an entry point: the signature that the user wrote.
inline constexpr StringLiteral kEntryAttr = "piton.entry";

/// On a function whose tensors have been lowered: the signature that the user wrote.
inline constexpr StringLiteral kSignatureAttr = "piton.signature";

/// On a public function whose kernel ops may be gone: the arguments that they might write.
inline constexpr StringLiteral kWrittenAttr = "piton.written";

/// Whether a value is a memref that the program, as the user wrote it, may write. For an argument,
/// that is during the call.
bool mayBeWritten(Value value);

std::optional<abi::Register> symbolizeRegister(StringRef name);

/// A location that remembers the op's name, for messages about the code that replaces it.
Location namedLocation(Operation *op);
Location namedLocation(StringRef opName, Location location);
/// The name that `namedLocation` recorded, or an empty string.
StringRef sourceOpName(Location location);
/// The line to blame: in inlined code, the callee's.
FileLineColLoc sourceLine(Location location);
/// That line, and then those of the calls that it was inlined into, from the innermost.
SmallVector<FileLineColLoc> sourceLines(Location location);
/// What the source calls the value that is made there, such as "%x", or an empty string.
StringRef sourceName(Location location);

} // namespace piton
