// Threads that help the caller with one job at a time.
#pragma once

#include <functional>
#include <memory>

namespace piton::runtime {

/// docs/architecture.md says why this is not OpenMP, oneTBB or pthreadpool.
class ThreadPool {
public:
  ThreadPool();
  ~ThreadPool();
  ThreadPool(const ThreadPool &) = delete;
  ThreadPool &operator=(const ThreadPool &) = delete;

  /// Runs `job(0)` here, and `job(1)` to `job(threads - 1)` on those helpers that arrive before it
  /// ends. So the job must hand out its own work, until none is left.
  void run(int threads, const std::function<void(int)> &job);

private:
  struct Crew;
  void dropCrewIfForked();

  std::unique_ptr<Crew> crew;
};

} // namespace piton::runtime
