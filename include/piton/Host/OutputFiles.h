// Files that are written whole, or not at all.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace piton {

/// Files that replace their namesakes only once all of them are written.
class OutputFiles {
public:
  OutputFiles() = default;
  ~OutputFiles();
  OutputFiles(const OutputFiles &) = delete;
  OutputFiles &operator=(const OutputFiles &) = delete;

  /// Fails if the path could not be written, so that a run need not start.
  static llvm::Error checkWritable(StringRef path);
  /// Whether writing `path` would lose what `other` holds, or is to hold, however each is spelled.
  static bool wouldReplace(StringRef path, StringRef other);
  /// The same for two outputs, where "-" is standard output.
  static bool areOneFile(StringRef first, StringRef second);

  /// "-" is standard output.
  llvm::Error write(StringRef path, function_ref<void(raw_ostream &)> content);
  llvm::Error commit();

private:
  std::vector<std::pair<std::string, llvm::sys::fs::TempFile>> pending;
};

} // namespace piton
