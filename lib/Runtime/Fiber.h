// A stack on which a block can wait without holding a thread.
#pragma once

#include <cstddef>
#include <memory>
#include <ucontext.h>

namespace piton::runtime {

class Fiber {
public:
  /// Null if there is no memory for the stack.
  static std::unique_ptr<Fiber> create(size_t stackBytes);
  ~Fiber();
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;

  /// Makes the next `resume` call `function`, and abandons whatever was running.
  void restart(void (*function)(void *), void *argument);
  /// Runs until the function suspends or returns. Any thread may call it.
  void resume();
  void suspend();
  const std::byte *stackBottom() const { return stack; }

private:
  Fiber(std::byte *stack, size_t stackBytes) : stack(stack), stackBytes(stackBytes) {}
  static void enter(unsigned high, unsigned low);

  std::byte *stack;
  size_t stackBytes;
  ucontext_t own = {}, resumer = {};
  void (*function)(void *) = nullptr;
  void *argument = nullptr;

  // The sanitizers must be told of every switch.
  [[maybe_unused]] void *ownThread = nullptr, *resumerThread = nullptr;
  [[maybe_unused]] const void *resumerStack = nullptr;
  [[maybe_unused]] size_t resumerStackBytes = 0;
};

} // namespace piton::runtime
