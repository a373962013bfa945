// Tells someone at a terminal what a long compile is doing.
#pragma once

#include "piton/Support/MLIR.h"

#include <thread>

namespace piton {

/// After a while, and until it is destroyed, it keeps one line of standard error up to date.
class Progress {
public:
  using Clock = std::chrono::steady_clock;

  /// `start` is that of the whole compile, of which this is a step.
  Progress(std::string step, Clock::time_point start);

private:
  std::jthread ticker;
};

} // namespace piton
