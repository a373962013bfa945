// Reading sources, and writing files that are whole or absent.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace piton {

/// Reads MLIR text or bytecode; "-" is standard input. Text comes back as UTF-8 with plain line
/// ends and no byte-order mark. If the file cannot be used, says why and gives null.
std::unique_ptr<llvm::MemoryBuffer> readSource(StringRef path);

/// Files that replace their namesakes only once all of them are written.
class OutputFiles {
public:
  OutputFiles() = default;
  ~OutputFiles();
  OutputFiles(const OutputFiles &) = delete;
  OutputFiles &operator=(const OutputFiles &) = delete;

  /// Fails if the path could not be written, so that a run need not start.
  static llvm::Error checkWritable(StringRef path);
  /// "-" is standard output.
  llvm::Error write(StringRef path, function_ref<void(raw_ostream &)> content);
  llvm::Error commit();

private:
  std::vector<std::pair<std::string, llvm::sys::fs::TempFile>> pending;
};

} // namespace piton
