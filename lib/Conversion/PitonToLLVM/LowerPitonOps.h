// Lowers the `piton` ops that remain after vectorization to the LLVM dialect.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace piton {

/// Control flow must be branches already, buffers must be pointers, and each function must have the
/// block's state as its first argument. Values of other dialects are reached through casts.
void lowerPitonOps(ModuleOp module, const LLVMTypeConverter &converter);

} // namespace piton
