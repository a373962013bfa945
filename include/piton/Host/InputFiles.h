// Reads files, and text as people save it.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace piton {

/// Reads a whole file; "-" is standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readBytes(StringRef path);
llvm::Expected<std::string> readFile(StringRef path);
/// As UTF-8, with plain line ends and no byte-order mark.
std::string decodeText(StringRef bytes);
/// Whether that would change anything.
bool needsDecoding(StringRef bytes);

} // namespace piton
