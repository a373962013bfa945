// Lends a module's launchers to its calls, across threads and forks.

#include "Lease.h"

#include <pthread.h>

namespace piton::capi {

namespace {

/// Keeps a fork and the calls that change state apart.
class ForkGate {
public:
  static void enter() {
    [[maybe_unused]] static int registered = pthread_atfork(beforeFork, [] { --forks; }, inChild);
    for (++calls; forks != 0; ++calls) {
      --calls;
      std::this_thread::sleep_for(kPause);
    }
  }
  static void leave() { --calls; }

  /// In a child, the thread that survived.
  static inline std::thread::id survivor;

private:
  /// It gives up in the end: a call may never return, and the child may never need its module.
  static void beforeFork() {
    ++forks;
    auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (calls != 0 && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(kPause);
  }
  static void inChild() {
    forks = calls = 0;
    survivor = std::this_thread::get_id();
  }

  static constexpr std::chrono::microseconds kPause{100};
  static inline std::atomic<int> forks = 0, calls = 0;
};

} // namespace

Launchers::~Launchers() {
  delete currentLocks.load();
  // Its records of memory may be half written.
  if (isChanging)
    std::ignore = shared.release();
}

Launchers::Locks &Launchers::locks() {
  Locks *current = currentLocks;
  if (current->bornAtDepth == runtime::forkDepth())
    return *current;
  auto fresh = std::make_unique<Locks>();
  // A call whose callback forked goes on in the child.
  if (current->holder == ForkGate::survivor)
    fresh->holder = ForkGate::survivor;
  if (currentLocks.compare_exchange_strong(current, fresh.get()))
    current = fresh.release();
  return *current;
}

llvm::Error Lease::acquire(const volatile int *stop) {
  Launchers::Locks &locks = launchers.locks();
  if (!launchers.hasState) {
    std::scoped_lock lock(locks.brief);
    own = launchers.idle.empty() ? std::make_unique<runtime::Launcher>()
                                 : launchers.idle.pop_back_val();
    return llvm::Error::success();
  }
  auto refuseCallback = [] {
    return makeError(
        "a callback cannot call its own module, since that has variables or writes a global");
  };
  if (locks.holder == std::this_thread::get_id())
    return refuseCallback();
  std::unique_lock waiting(locks.turn, std::try_to_lock);
  while (!waiting && !waiting.try_lock_for(std::chrono::milliseconds(20)))
    if (stop && *stop != 0)
      return makeError("the host asked to stop while another call held the module's variables");
  if (locks.holder != std::thread::id())
    return refuseCallback();
  if (launchers.isChanging)
    return makeError("this process was forked during a long call of the module, so its variables "
                     "may be half written; fork between calls, or compile the module again");
  turn = std::move(waiting);
  locks.holder = std::this_thread::get_id();
  holdOffForks();
  return llvm::Error::success();
}

Lease::~Lease() {
  admitForks();
  if (turn)
    launchers.locks().holder = std::thread::id();
  if (own) {
    std::scoped_lock lock(launchers.mutex());
    launchers.idle.push_back(std::move(own));
  }
}

void Lease::holdOffForks() {
  if (!turn)
    return;
  ForkGate::enter();
  launchers.isChanging = true;
}

void Lease::admitForks() {
  if (!turn)
    return;
  launchers.isChanging = false;
  ForkGate::leave();
}

} // namespace piton::capi
