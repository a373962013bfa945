// The threads that help all launches of a process.
#include "ThreadPool.h"

#include "Futex.h"
#include "piton/Runtime/FloatMode.h"
#include "piton/Runtime/Machine.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <pthread.h>
#include <span>
#include <utility>

namespace piton::runtime {
namespace {

/// The calls under way that have used helpers, and so are likely to again.
constinit std::atomic<int> busyCalls = 0;

/// Whether a thread that has waited for so long should go on without sleeping.
bool staysAwake(std::chrono::steady_clock::duration waited) {
  // Waking a thread takes tens of microseconds, so it always pays to spin for about that long.
  if (waited < std::chrono::microseconds(100))
    return true;
  // A call may also wait for its host, in a callback, for any length of time.
  if (busyCalls.load(std::memory_order_relaxed) == 0 || waited > std::chrono::milliseconds(10))
    return false;
  sched_yield();
  return true;
}

/// One thread. A caller claims it, offers it a job, and makes it idle again, so that callers never
/// wait for each other.
struct alignas(64) Helper {
  enum State : int { Vacant, Idle, Claimed, Offered, Running, Done, Dismissed };

  bool change(int from, State to) { return state.compare_exchange_strong(from, to); }

  void announce(State to) {
    state = to;
    if (sleepers != 0)
      wakeAll(state);
  }

  template <typename Condition>
  void waitUntil(Condition holds) {
    auto start = std::chrono::steady_clock::now();
    for (int seen = state; !holds(seen); seen = state) {
      if (staysAwake(std::chrono::steady_clock::now() - start))
        continue;
      ++sleepers;
      sleepWhile(state, seen);
      --sleepers;
      // An offer that was withdrawn before this thread woke is likely to be made again.
      start = std::chrono::steady_clock::now();
    }
  }

  void serve() {
    FloatMode().install();
    while (state != Dismissed) {
      waitUntil([](int seen) { return seen == Offered || seen == Dismissed; });
      if (change(Offered, Running)) {
        (*job)(number);
        announce(Done);
      }
    }
  }

  bool claim() {
    if (change(Idle, Claimed))
      return true;
    if (!change(Vacant, Claimed))
      return false;
    auto start = [](void *self) -> void * { return static_cast<Helper *>(self)->serve(), nullptr; };
    if (pthread_create(&thread, nullptr, start, this) == 0)
      return true;
    state = Vacant;
    return false;
  }

  void release() {
    if (change(Offered, Idle))
      return;
    waitUntil([](int seen) { return seen == Done; });
    state = Idle;
  }

  void dismissIfIdle() {
    if (!change(Idle, Claimed))
      return;
    announce(Dismissed);
    pthread_join(thread, nullptr);
    state = Vacant;
  }

  std::atomic<int> state = Vacant, sleepers = 0;
  const std::function<void(int)> *job = nullptr;
  int number = 0;
  /// The next helper of the same job.
  Helper *next = nullptr;
  pthread_t thread = {};
};

constexpr int kMostHelpers = 1023;
constinit std::array<Helper, kMostHelpers> allHelpers;
constinit std::atomic<int> shares = 0;

int cores() {
  static const int count = availableThreads();
  return count;
}

std::span<Helper> helpersFor(int threads) {
  return std::span(allHelpers).first(std::min(threads - 1, kMostHelpers));
}

} // namespace

int ThreadPool::mostThreads() { return std::max(cores(), 32); }

ThreadPool::ThreadPool() {
  // A child has none of the threads.
  [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] {
    for (Helper &helper : allHelpers)
      if (helper.state != Helper::Vacant) {
        helper.state = Helper::Vacant;
        helper.sleepers = 0;
      }
  });
  ++shares;
}

void ThreadPool::setBusy(bool busy) {
  busyCalls += busy ? 1 : -1;
  isBusy = busy;
}

ThreadPool::~ThreadPool() {
  rest();
  if (--shares == 0)
    for (Helper &helper : helpersFor(mostThreads()))
      helper.dismissIfIdle();
}

void ThreadPool::run(int threads, const std::function<void(int)> &job) {
  if (threads > 1 && !isBusy)
    setBusy(true);
  Helper *hired = nullptr;
  int count = 1;
  // Callers at the same time share the cores. With fewer threads, a job only takes longer.
  for (Helper &helper : helpersFor(threads > 1 ? std::max(threads, cores()) : 1)) {
    if (count == threads)
      break;
    if (!helper.claim())
      continue;
    helper.job = &job;
    helper.number = count++;
    helper.next = hired;
    hired = &helper;
    helper.announce(Helper::Offered);
  }
  job(0);
  while (hired)
    std::exchange(hired, hired->next)->release();
}

} // namespace piton::runtime
