// Answers a front end's questions about one op.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace piton::capi {

/// What `pitonInferResults` gives. Any errors go to `messages`.
std::optional<std::string> inferResults(llvm::StringRef source, std::string &messages);

} // namespace piton::capi
