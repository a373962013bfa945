// The numbers that an integer op may give.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/TypeUtilities.h"

#include "llvm/IR/ConstantRange.h"

namespace piton {

/// Of a scalar, or of a tensor's elements.
inline unsigned widthOf(Value integer) {
  Type type = getElementTypeOrSelf(integer);
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

/// From the ranges of its op's operands. An op that is not known here may give any number.
llvm::ConstantRange resultRange(Value integer, function_ref<llvm::ConstantRange(Value)> rangeOf);

} // namespace piton
