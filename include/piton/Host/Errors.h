// Errors whose text is for the user.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace piton {

template <typename... Arguments>
llvm::Error makeError(const char *format, Arguments &&...arguments) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Arguments>(arguments)...).str());
}

/// For a failure that a diagnostic has described already. It has no text.
inline llvm::Error reportedError() { return llvm::createStringError(""); }

} // namespace piton
