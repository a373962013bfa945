// The lives of buffers: capacity, and the states of a queue's buffers.

#include "State.h"

namespace piton::runtime {

static void checkCapacity(WatchedBlock &state, Site site) {
  if (state.liveBytes <= abi::kUnifiedBufferBytes)
    return;
  std::vector<const Owner *> largestFirst;
  for (const Owner &owner : state.owners)
    if (!owner.buffers.empty())
      largestFirst.push_back(&owner);
  std::ranges::stable_sort(largestFirst, std::greater(), &Owner::bytes);
  constexpr int64_t kMaxListed = 32;
  std::vector<Note> notes;
  for (const Owner *owner :
       std::span(largestFirst).first(std::min(kMaxListed, std::ssize(largestFirst))))
    notes.push_back({owner->buffers[0].madeAt,
                     join(owner->bytes, " bytes: ", owner->buffers[0].madeAt.text(0))});
  if (std::ssize(largestFirst) > kMaxListed)
    notes.push_back(
        {{}, join("and ", std::ssize(largestFirst) - kMaxListed, " more, none of them larger")});
  notes.push_back({{},
                   join("save ", state.liveBytes - abi::kUnifiedBufferBytes,
                        " bytes: use smaller tiles, or reuse a buffer")});
  state.fault(site, "capacity",
              join("takes local memory to ", state.liveBytes, " bytes, but the device has ",
                   abi::kUnifiedBufferBytes),
              notes);
}

/// Adds an owner of `count` buffers, `pitch` bytes apart, and gives its tag.
static int64_t addOwner(WatchedBlock &state, Site site, int64_t address, int64_t bytes,
                        int64_t pitch, int64_t count) {
  Owner &owner = state.owners.emplace_back();
  owner.buffers.resize(count);
  for (Buffer &buffer : owner.buffers) {
    buffer.address = address;
    buffer.bytes = bytes;
    buffer.madeAt = site;
    buffer.shadow.reset(bytes);
    address += pitch;
  }
  owner.bytes = count * ((bytes + abi::kDataBlockBytes - 1) & -abi::kDataBlockBytes);
  state.liveBytes += owner.bytes;
  recordBirth(state, site, site.text(0), owner.bytes);
  checkCapacity(state, site);
  return Tag::pack(state.owners.size() - 1, 0, 0);
}

/// Text: the type. Arguments: the address, the bytes, and whether it is `manual_sync`.
PITON_DEFINE(watch_alloc) {
  WatchedBlock &state = watched(block);
  int64_t tag = addOwner(state, site, arguments[0], arguments[1], 0, 1);
  state.bufferOf(tag).isManualSync = arguments[2] != 0;
  return tag;
}

/// Text: the type. Arguments: the address, a buffer's bytes, their pitch and count, and whether the
/// queue is `vecout`.
PITON_DEFINE(watch_queue) {
  WatchedBlock &state = watched(block);
  int64_t tag = addOwner(state, site, arguments[0], arguments[1], arguments[2], arguments[3]);
  state.owners.back().isOutput = arguments[4] != 0;
  for (Buffer &buffer : state.owners.back().buffers) {
    buffer.isInQueue = true;
    buffer.state = Buffer::Free;
  }
  state.queueBuffers += arguments[3];
  if (state.queueBuffers > abi::kMaxQueueBuffers)
    state.warnOnce(site,
                   join("takes the kernel to ", state.queueBuffers,
                        " queue buffers, but Atlas A2 allows at most ", abi::kMaxQueueBuffers));
  return tag;
}

/// Argument: the owner's tag.
PITON_DEFINE(watch_release) {
  WatchedBlock &state = watched(block);
  Owner &owner = state.owners[Tag(arguments[0]).owner];
  for (const Buffer &buffer : owner.buffers) {
    if (buffer.isInQueue && buffer.state != Buffer::Free)
      state.fault(
          buffer.takenAt, "leak",
          join("takes a buffer that is still ", buffer.state == Buffer::Held ? "held" : "queued",
               " when its queue's life ends"),
          {{{},
            buffer.state == Buffer::Held ? "run lt.free_tensor on it"
                                         : "run lt.deque and lt.free_tensor, or do not take it"},
           noteOn(buffer)});
    if (buffer.isInQueue || buffer.isManualSync)
      state.pipes.forget(buffer.address, buffer.address + buffer.bytes);
    state.queueBuffers -= buffer.isInQueue ? 1 : 0;
  }
  recordDeath(state, owner.buffers[0].madeAt);
  state.liveBytes -= owner.bytes;
  owner.buffers.clear();
  while (!state.owners.empty() && state.owners.back().buffers.empty())
    state.owners.pop_back();
  return 0;
}

static abi::Pipe producerOf(const Owner &queue) {
  return queue.isOutput ? abi::VectorPipe : abi::LoadPipe;
}
static abi::Pipe consumerOf(const Owner &queue) {
  return queue.isOutput ? abi::StorePipe : abi::VectorPipe;
}

/// Arguments: the queue's tag, and the buffer's number, which is negative if there is none.
static int64_t take(WatchedBlock &state, Site site, const int64_t *arguments, bool isFresh) {
  size_t number = Tag(arguments[0]).owner;
  Owner &queue = state.owners[number];
  if (arguments[1] < 0) {
    std::vector<Note> notes = {{{},
                                isFresh ? "run lt.free_tensor first, or give the queue more buffers"
                                        : "run lt.enque first"}};
    for (const Buffer &buffer : queue.buffers)
      if (buffer.state != Buffer::Free)
        notes.push_back({buffer.takenAt, join("a buffer taken here is ",
                                              buffer.state == Buffer::Held ? "held" : "queued")});
    notes.push_back(noteOn(queue.buffers[0]));
    state.fault(site, "deadlock",
                join(isFresh ? "finds no free buffer in its queue" : "finds its queue empty",
                     ", and would wait for ever"),
                notes);
    return 0;
  }
  Buffer &buffer = queue.buffers[arguments[1]];
  buffer.state = Buffer::Held;
  state.pipes.wait(isFresh ? producerOf(queue) : consumerOf(queue), buffer.handover);
  if (isFresh) {
    buffer.takenAt = site;
    buffer.shadow.reset(buffer.bytes);
    buffer.writers = {};
    recordBirth(state, site, join("from the queue of line ", buffer.madeAt.line()), buffer.bytes);
  }
  return Tag::pack(number, buffer.tenancy, arguments[1]);
}

PITON_DEFINE(watch_alloc_tensor) { return take(watched(block), site, arguments, true); }
PITON_DEFINE(watch_deque) { return take(watched(block), site, arguments, false); }

static Note whereFreed(const Buffer &buffer, uint32_t tenancy) {
  if (buffer.tenancy - tenancy > buffer.freedAt.size())
    return {{},
            join("its buffer has been freed ", buffer.tenancy - tenancy,
                 " times since the view was made")};
  return {buffer.freedAt[tenancy % buffer.freedAt.size()],
          "it was freed here; free a tensor once, after its last use"};
}

/// Checks that a view is neither stale nor queued. `action` says what the op does with it.
static void checkHeld(WatchedBlock &state, Site site, int64_t tag, std::string_view staleClass,
                      const std::string &action) {
  const Buffer &buffer = state.bufferOf(tag);
  uint32_t tenancy = Tag(tag).tenancy;
  if (tenancy != buffer.tenancy)
    state.fault(site, staleClass, action + " through a view of a buffer that was freed",
                {whereFreed(buffer, tenancy), noteOn(buffer)});
  else if (buffer.state == Buffer::Queued)
    state.fault(site, "queue misuse", action + " while its buffer is queued",
                {{buffer.queuedAt, "it was queued here; finish with it first, or run lt.deque"},
                 noteOn(buffer)});
}

void checkTenancy(WatchedBlock &block, const WatchedOp &op, const Operand &operand) {
  const Buffer *buffer = operand.buffer;
  if (!buffer || operand.isEmpty() ||
      (Tag(operand.tag).tenancy == buffer->tenancy && buffer->state == Buffer::Held))
    return;
  int64_t lane = operand.findLane(0, operand.total, [](int64_t) { return true; });
  checkHeld(block, op.site, operand.tag, "use after free",
            (operand.isWritten() ? "writes " : "reads ") + op.describeLane(operand, lane));
}

/// Argument: the tag.
PITON_DEFINE(watch_dump) {
  if (arguments[0] != 0)
    checkHeld(watched(block), site, arguments[0], "use after free", "prints a tensor");
  return 0;
}

/// Arguments: the tags of the queue and of the tensor.
static int64_t give(WatchedBlock &state, Site site, const int64_t *arguments, bool frees) {
  Owner &queue = state.owners[Tag(arguments[0]).owner];
  Buffer &buffer = state.bufferOf(arguments[1]);
  if (Tag(arguments[0]).owner != Tag(arguments[1]).owner) {
    state.fault(site, "queue misuse", "is given a tensor that is not this queue's",
                {{queue.buffers[0].madeAt,
                  "this is the queue named; give a tensor back to the one that it came from"},
                 noteOn(buffer)});
    return 0;
  }
  checkHeld(state, site, arguments[1], frees ? "double free" : "use after free",
            frees ? "frees a tensor" : "enqueues a tensor");
  buffer.handover = state.pipes.clocks[frees ? consumerOf(queue) : producerOf(queue)];
  buffer.state = frees ? Buffer::Free : Buffer::Queued;
  if (frees)
    recordDeath(state, buffer.takenAt);
  (frees ? buffer.freedAt[buffer.tenancy++ % buffer.freedAt.size()] : buffer.queuedAt) = site;
  return 0;
}

PITON_DEFINE(watch_enque) { return give(watched(block), site, arguments, false); }
PITON_DEFINE(watch_free_tensor) { return give(watched(block), site, arguments, true); }

} // namespace piton::runtime
