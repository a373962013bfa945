// Tells someone at a terminal what a long compile is doing.

#include "Progress.h"

#include "llvm/Support/Process.h"

#include <condition_variable>
#include <cstdio>

using namespace piton;
using namespace std::chrono_literals;

static void tick(const std::stop_token &stop, const std::string &step,
                 Progress::Clock::time_point start) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any sleeper;
  bool isShown = false;
  while (!sleeper.wait_for(lock, stop, 200ms, [&] { return stop.stop_requested(); })) {
    std::chrono::duration<double> elapsed = Progress::Clock::now() - start;
    if (elapsed < 2s)
      continue;
    // The cursor goes back, so that a message takes the line over.
    std::ignore = std::fprintf(stderr, "piton: %s (%.0f s)\r", step.c_str(), elapsed.count());
    isShown = true;
  }
  if (isShown)
    std::ignore = std::fputs("\x1b[K", stderr);
}

Progress::Progress(std::string step, Clock::time_point start) {
  if (llvm::sys::Process::StandardErrIsDisplayed())
    ticker = std::jthread(tick, std::move(step), start);
}
