// Lends a module's launchers to its calls, across threads and forks.

#include "Lease.h"

#include <pthread.h>

namespace piton::capi {

/// Calls read-lock it, and a fork write-locks it. It is not a `std::shared_timed_mutex`, under
/// which a stream of calls would starve the fork.
static pthread_rwlock_t &forkGate() {
  static constexpr pthread_rwlock_t kOpen = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
  static pthread_rwlock_t gate = kOpen;
  static thread_local bool isShut = false;
  [[maybe_unused]] static int registered = pthread_atfork(
      [] {
        // A call may never end, and the child may never need its module.
        timespec deadline = {};
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += 2;
        isShut = pthread_rwlock_timedwrlock(&gate, &deadline) == 0;
      },
      [] {
        if (isShut)
          pthread_rwlock_unlock(&gate);
      },
      [] { gate = kOpen; });
  return gate;
}

Launchers::~Launchers() {
  delete currentLocks.load();
  // Its records of memory may be half written.
  if (isChanging)
    std::ignore = shared.release();
}

Launchers::Locks &Launchers::locks() {
  Locks *current = currentLocks;
  if (current->bornAtDepth != runtime::forkDepth())
    if (auto fresh = std::make_unique<Locks>();
        currentLocks.compare_exchange_strong(current, fresh.get()))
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
  if (locks.holder == std::this_thread::get_id())
    return makeError("a callback cannot call its own module, since that has variables");
  std::unique_lock waiting(locks.turn, std::try_to_lock);
  while (!waiting && !waiting.try_lock_for(std::chrono::milliseconds(20)))
    if (stop && *stop != 0)
      return makeError("the host asked to stop while another call held the module's variables");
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
  pthread_rwlock_rdlock(&forkGate());
  launchers.isChanging = true;
}

void Lease::admitForks() {
  if (!turn)
    return;
  launchers.isChanging = false;
  pthread_rwlock_unlock(&forkGate());
}

} // namespace piton::capi
