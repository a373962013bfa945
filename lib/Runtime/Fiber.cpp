// A stack on which a block can wait without holding a thread.

#include "Fiber.h"

#include <bit>
#include <cstdint>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define PITON_IF_ASAN(...) __VA_ARGS__
#else
#define PITON_IF_ASAN(...)
#endif
#if __has_feature(thread_sanitizer) || defined(__SANITIZE_THREAD__)
#include <sanitizer/tsan_interface.h>
#define PITON_IF_TSAN(...) __VA_ARGS__
#else
#define PITON_IF_TSAN(...)
#endif

namespace piton::runtime {

/// A stack's pages are committed only as they are touched. The lowest are a guard.
static constexpr size_t kGuardBytes = size_t{64} << 10;

std::unique_ptr<Fiber> Fiber::create(size_t stackBytes) {
  void *stack = mmap(nullptr, stackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED)
    return nullptr;
  std::unique_ptr<Fiber> fiber(new Fiber(static_cast<std::byte *>(stack), stackBytes));
  return mprotect(stack, kGuardBytes, PROT_NONE) == 0 ? std::move(fiber) : nullptr;
}

Fiber::~Fiber() {
  PITON_IF_TSAN(if (ownThread) __tsan_destroy_fiber(ownThread));
  PITON_IF_ASAN(__asan_unpoison_memory_region(stack, stackBytes));
  munmap(stack, stackBytes);
}

void Fiber::restart(void (*newFunction)(void *), void *newArgument) {
  function = newFunction;
  argument = newArgument;
  PITON_IF_TSAN(if (ownThread) __tsan_destroy_fiber(ownThread); ownThread = __tsan_create_fiber(0));
  PITON_IF_ASAN(__asan_unpoison_memory_region(stack, stackBytes));
  getcontext(&own);
  own.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = stackBytes};
  // makecontext passes only ints.
  auto self = reinterpret_cast<uintptr_t>(this);
  makecontext(&own, reinterpret_cast<void (*)()>(enter), 2, static_cast<unsigned>(self >> 32),
              static_cast<unsigned>(self));
}

void Fiber::enter(unsigned high, unsigned low) {
  auto *fiber = std::bit_cast<Fiber *>(uintptr_t{high} << 32 | low);
  PITON_IF_ASAN(
      __sanitizer_finish_switch_fiber(nullptr, &fiber->resumerStack, &fiber->resumerStackBytes));
  fiber->function(fiber->argument);
  fiber->suspend();
}

void Fiber::resume() {
  PITON_IF_ASAN(void *fakeStack = nullptr;
                __sanitizer_start_switch_fiber(&fakeStack, stack, stackBytes));
  PITON_IF_TSAN(resumerThread = __tsan_get_current_fiber(); __tsan_switch_to_fiber(ownThread, 0));
  swapcontext(&resumer, &own);
  PITON_IF_ASAN(__sanitizer_finish_switch_fiber(fakeStack, nullptr, nullptr));
}

void Fiber::suspend() {
  PITON_IF_ASAN(void *fakeStack = nullptr;
                __sanitizer_start_switch_fiber(&fakeStack, resumerStack, resumerStackBytes));
  PITON_IF_TSAN(__tsan_switch_to_fiber(resumerThread, 0));
  swapcontext(&own, &resumer);
  PITON_IF_ASAN(__sanitizer_finish_switch_fiber(fakeStack, &resumerStack, &resumerStackBytes));
}

} // namespace piton::runtime
