// The one option of LLVM's that Piton changes.
#pragma once

#include "llvm/Support/CommandLine.h"

namespace piton {

/// The machine scheduler's time grows steeply with the loads and stores that it tracks at once, and
/// a function with hundreds of results has thousands in a row. Only the first call does anything.
inline void limitScheduler() {
  [[maybe_unused]] static const bool kIsLimited = [] {
    llvm::cl::Option *limit = llvm::cl::getRegisteredOptions().lookup("dag-maps-huge-region");
    return limit && limit->getNumOccurrences() == 0 &&
           !limit->addOccurrence(0, limit->ArgStr, "200");
  }();
}

} // namespace piton
