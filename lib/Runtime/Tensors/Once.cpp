// Work on constants, which only the first call of a program does.

#include "Call.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace piton::runtime {

static constinit std::mutex onceMutex;

static std::atomic_ref<int64_t> flagAt(int64_t argument) {
  return std::atomic_ref(*asPointer<int64_t>(argument));
}

/// Argument: a flag. Gives 1 if the work is still to do, and then holds all other callers back
/// until `end_once`, or until a fault.
PITON_DEFINE(begin_once) {
  if (flagAt(arguments[0]) != 0)
    return 0;
  // A child must not start with the mutex in the hands of a thread that it lacks.
  [[maybe_unused]] static int registered = pthread_atfork(
      [] { onceMutex.lock(); }, [] { onceMutex.unlock(); }, [] { onceMutex.unlock(); });
  std::unique_lock lock(onceMutex);
  if (flagAt(arguments[0]) != 0)
    return 0;
  block.onceLock = std::move(lock);
  return 1;
}

PITON_DEFINE(end_once) {
  flagAt(arguments[0]) = 1;
  block.onceLock.unlock();
  return 0;
}

/// Arguments: a constant that nothing will read again, and its bytes.
PITON_DEFINE(discard_pages) {
  int64_t page = sysconf(_SC_PAGESIZE), first = (arguments[0] + page - 1) & -page,
          end = (arguments[0] + arguments[1]) & -page;
  if (first < end)
    madvise(asPointer(first), end - first, MADV_DONTNEED);
  return 0;
}

} // namespace piton::runtime
