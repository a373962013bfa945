// How to read a source, as users spell it on a command line or to the C API.
#pragma once

#include "piton/Frontend/AscendC/Frontend.h"

#include "llvm/Support/Error.h"

namespace piton {

struct SourceOptions {
  ascendc::Options cpp;
  /// The names or positions of the arguments that are outputs, in place of those that the source
  /// has.
  std::vector<std::string> outputs;

  /// Takes a flag such as "-DN=4" or "--tiling-key=1". Gives false for one that is not of these.
  llvm::Expected<bool> setFlag(StringRef flag);
  /// Fails if a flag for C++ is given for another kind of source.
  llvm::Error checkFor(StringRef fileName) const;
  /// Marks the outputs of the public functions. Each name must be that of some function's argument.
  llvm::Error markOutputs(ModuleOp module) const;
};

} // namespace piton
