// Reads files, and text as people save it.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/Support/Error.h"

namespace piton {

inline constexpr size_t kMaxFileBytes = size_t{1} << 28;

/// Reads a whole file; "-" is standard input.
llvm::Expected<std::string> readFile(StringRef path);
/// As UTF-8, with plain line ends and no byte-order mark.
std::string decodeText(StringRef bytes);

} // namespace piton
