// Queues whose use is not static. Misuse is ignored here, and reported by the checker.

#include "Block.h"

#include <new>

namespace piton::runtime {

namespace {

/// Buffer numbers, first in and first out.
struct Line {
  std::array<uint8_t, abi::kMaxQueueBuffers> slots;
  uint8_t first, length;

  void push(int64_t slot) { slots[(first + length++) % slots.size()] = static_cast<uint8_t>(slot); }
  int64_t pop() {
    --length;
    return slots[first++ % slots.size()];
  }
};

struct Queue {
  Line free, queued;
  uint64_t held;

  /// -1 if the line is empty.
  int64_t take(Line &line) {
    if (line.length == 0)
      return -1;
    int64_t slot = line.pop();
    held |= uint64_t{1} << slot;
    return slot;
  }

  int64_t give(Line &line, int64_t tag) {
    int64_t slot = tag & (abi::kMaxQueueBuffers - 1);
    if ((held >> slot & 1) != 0)
      line.push(slot);
    held &= ~(uint64_t{1} << slot);
    return 0;
  }
};

static_assert(sizeof(Queue) <= abi::kQueueStateBytes);

} // namespace

/// Arguments: the state, and the number of buffers.
PITON_DEFINE(queue_init) {
  Queue &queue = *new (asPointer(arguments[0])) Queue();
  for (int64_t slot = 0; slot < arguments[1]; ++slot)
    queue.free.push(slot);
  return 0;
}

/// Arguments: the state, and for the last two a tensor's tag.
static Queue &queueOf(const int64_t *arguments) { return *asPointer<Queue>(arguments[0]); }

PITON_DEFINE(alloc_tensor) { return queueOf(arguments).take(queueOf(arguments).free); }
PITON_DEFINE(deque) { return queueOf(arguments).take(queueOf(arguments).queued); }
PITON_DEFINE(enque) { return queueOf(arguments).give(queueOf(arguments).queued, arguments[1]); }
PITON_DEFINE(free_tensor) { return queueOf(arguments).give(queueOf(arguments).free, arguments[1]); }

} // namespace piton::runtime
