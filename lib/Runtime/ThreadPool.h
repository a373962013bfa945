// The threads that help all launches of a process.
#pragma once

#include <functional>

namespace piton::runtime {

/// A share in the process's one pool, whose threads start when they are first needed, and end with
/// the last share. docs/architecture.md says why this is not OpenMP, oneTBB or pthreadpool.
class ThreadPool {
public:
  ThreadPool();
  ~ThreadPool();
  ThreadPool(const ThreadPool &) = delete;
  ThreadPool &operator=(const ThreadPool &) = delete;

  /// Threads far beyond the cores would only use up address space.
  static int mostThreads();

  /// Runs `job(0)` here, and `job(1)` to `job(threads - 1)` on those helpers that are free, and
  /// that arrive before it ends. So the job must hand out its own work, until none is left.
  void run(int threads, const std::function<void(int)> &job);
  /// Says that no job will follow soon. From a job until then, the helpers stay awake.
  void rest() {
    if (isBusy) [[unlikely]]
      setBusy(false);
  }

private:
  void setBusy(bool busy);

  bool isBusy = false;
};

} // namespace piton::runtime
