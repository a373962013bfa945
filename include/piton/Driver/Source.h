// Reads a source file as people save it.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/Support/MemoryBuffer.h"

namespace piton {

/// Reads C++, or MLIR text or bytecode. Text comes back decoded. If the file cannot be used, says
/// why and gives null.
std::unique_ptr<llvm::MemoryBuffer> readSource(StringRef path);
/// The same for bytes that have been read.
std::unique_ptr<llvm::MemoryBuffer> prepareSource(std::unique_ptr<llvm::MemoryBuffer> source,
                                                  raw_ostream &messages);

} // namespace piton
