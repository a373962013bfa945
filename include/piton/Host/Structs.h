// Structs that a host gives as JSON, such as a kernel's tiling data.
#pragma once

#include "piton/Host/Array.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace piton {

/// Gives the bytes of a struct whose layout is as `kStructAttr` has it. An error's text follows the
/// parameter's name.
llvm::Expected<Array> structFromJson(StringRef text, DictionaryAttr layout);

/// Fails if a struct that is taken by value is given too few bytes.
llvm::Error checkHoldsStruct(const Array &bytes, DictionaryAttr layout);

} // namespace piton
