// What it takes to report that memory has run out.
#pragma once

#include <atomic>
#include <cstdlib>
#include <exception>

namespace piton::runtime {

class Reserve {
public:
  ~Reserve() { std::free(memory); }

  void provide() {
    // A thread's first exception allocates its own bookkeeping, and aborts if it cannot.
    [[maybe_unused]] volatile int primed = std::uncaught_exceptions();
    if (!memory.load(std::memory_order_relaxed)) [[unlikely]]
      memory = std::malloc(kBytes);
  }
  /// Any thread may call this.
  void spend() {
    std::free(memory.exchange(nullptr));
    isSpent = true;
  }
  /// Whether it has been spent since this was last asked.
  bool wasSpent() { return isSpent.exchange(false); }

private:
  /// Never touched, so it takes only address space.
  static constexpr size_t kBytes = size_t{2} << 20;
  std::atomic<void *> memory = nullptr;
  std::atomic<bool> isSpent = false;
};

} // namespace piton::runtime
