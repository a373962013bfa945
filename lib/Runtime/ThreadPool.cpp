// Threads that help the caller with one job at a time.

#include "ThreadPool.h"
#include "piton/Runtime/Launcher.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <pthread.h>
#include <sched.h>
#include <thread>

namespace piton::runtime {

int availableThreads() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

unsigned forkDepth() {
  static std::atomic<unsigned> depth;
  [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] { ++depth; });
  return depth;
}

struct ThreadPool::Crew {
  struct Helper {
    Crew *crew;
    int number;
    pthread_t thread;
  };

  ~Crew() {
    isDismissed = true;
    ++jobsPosted;
    wakeSleepers();
    for (Helper &helper : helpers)
      pthread_join(helper.thread, nullptr);
  }

  /// With fewer threads than were asked for, the job only takes longer.
  void hire(int count) {
    while (std::ssize(helpers) < count) {
      Helper &helper = helpers.emplace_back(Helper{this, static_cast<int>(helpers.size()) + 1, {}});
      auto start = [](void *self) -> void * {
        static_cast<Helper *>(self)->crew->serve(static_cast<Helper *>(self)->number);
        return nullptr;
      };
      if (pthread_create(&helper.thread, nullptr, start, &helper) != 0)
        return helpers.pop_back();
    }
  }

  void serve(int number) {
    for (unsigned seen = 0; !isDismissed;) {
      waitUntil([&] { return jobsPosted != seen; });
      seen = jobsPosted;
      ++working;
      if (isOpen && number < threads)
        (*job)(number);
      if (--working == 0)
        wakeSleepers();
    }
  }

  /// Waking a thread takes tens of microseconds, so it pays to spin for about that long first.
  template <typename Condition>
  void waitUntil(Condition holds) {
    auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
    while (std::chrono::steady_clock::now() < deadline)
      if (holds())
        return;
    std::unique_lock lock(mutex);
    ++sleepers;
    changed.wait(lock, holds);
    --sleepers;
  }

  void wakeSleepers() {
    if (sleepers == 0)
      return;
    std::scoped_lock lock(mutex);
    changed.notify_all();
  }

  const unsigned bornAtDepth = forkDepth();
  std::deque<Helper> helpers;
  const std::function<void(int)> *job = nullptr;
  int threads = 0;
  std::atomic<unsigned> jobsPosted = 0, working = 0, sleepers = 0;
  std::atomic<bool> isOpen = false, isDismissed = false;
  std::mutex mutex;
  std::condition_variable changed;
};

ThreadPool::ThreadPool() = default;
ThreadPool::~ThreadPool() { dropCrewIfForked(); }

/// A child has none of the crew's threads, and its locks may be held, so it cannot be destroyed.
void ThreadPool::dropCrewIfForked() {
  if (crew && crew->bornAtDepth != forkDepth())
    std::ignore = crew.release();
}

void ThreadPool::run(int threads, const std::function<void(int)> &job) {
  if (threads <= 1)
    return job(0);
  dropCrewIfForked();
  if (!crew)
    crew = std::make_unique<Crew>();
  crew->hire(threads - 1);
  crew->job = &job;
  crew->threads = threads;
  crew->isOpen = true;
  ++crew->jobsPosted;
  crew->wakeSleepers();
  job(0);
  crew->isOpen = false;
  if (crew->working != 0)
    crew->waitUntil([&] { return crew->working == 0; });
}

} // namespace piton::runtime
