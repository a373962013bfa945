// Lends a module's launchers to its calls, across threads and forks.
#pragma once

#include "piton/Host/Array.h"
#include "piton/Runtime/Launcher.h"

#include <atomic>
#include <mutex>
#include <thread>

struct PitonModule;

namespace piton::capi {

class Launchers {
public:
  ~Launchers();

  /// For what a module's calls share, and hold only briefly.
  std::mutex &mutex() { return locks().brief; }

  /// Whether the program keeps anything from call to call. Its calls then take turns on one
  /// launcher.
  bool hasState = false;

private:
  friend class Lease;
  struct Locks {
    const unsigned bornAtDepth = runtime::forkDepth();
    std::mutex brief;
    std::timed_mutex turn;
    /// The thread whose turn it is.
    std::atomic<std::thread::id> holder;
  };
  /// The child of a fork makes them anew, since another thread may have held them.
  Locks &locks();

  std::atomic<Locks *> currentLocks = new Locks;
  std::unique_ptr<runtime::Launcher> shared = std::make_unique<runtime::Launcher>();
  /// Whether a call may be changing the state. It stays set in a child that was forked meanwhile.
  std::atomic<bool> isChanging = false;
  SmallVector<std::unique_ptr<runtime::Launcher>> idle;
};

/// A launcher for the length of one call.
class Lease {
public:
  explicit Lease(Launchers &launchers) : launchers(launchers) {}
  ~Lease();

  /// Waits for the turn, unless `stop` is set first.
  llvm::Error acquire(const volatile int *stop);
  runtime::Launcher &get() { return own ? *own : *launchers.shared; }

  /// While a call has the turn, a fork waits a little for it, except between these two.
  void admitForks();
  void holdOffForks();

private:
  Launchers &launchers;
  std::unique_ptr<runtime::Launcher> own;
  std::unique_lock<std::timed_mutex> turn;
};

} // namespace piton::capi
