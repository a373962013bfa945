// Running one block: its start and end, its faults, its memory and its stack.

#include "Block.h"

#include <algorithm>
#include <pthread.h>

namespace piton::runtime {

void Block::run(int64_t number) {
  std::ranges::copy(abi::kInitialRegisters, registers.begin());
  registers[abi::BlockIndex] = number;
  registers[abi::BlockCount] = launch.options.blocks;
  heedStopRequests();
  registers[abi::Caller] = 0;
  recursionDepth = 0;
  mappedBuffers.clear();
  arena.reset();
  lasting.reset();
  Observer *observer = launch.options.observer;
  if (observer)
    observer->blockStarts(*this);
  // The block owns all that compiled code allocates, so a fault can simply jump out of it.
  if (_setjmp(exit) == 0)
    launch.entry(this, launch.slots);
  if (observer && !fault) [[unlikely]]
    fault = observer->blockReturns(*this);
  if (!line.empty())
    flushOutput();
  if (memrefs.mark() != 0) [[unlikely]] {
    if (number == 0 && !fault)
      launch.results.adopt(memrefs);
    memrefs.clear();
  }
}

void Block::heedStopRequests() {
  static constexpr int kNever = 0;
  registers[abi::StopRequest] = reinterpret_cast<int64_t>(
      launch.options.stop && !launch.isUpdatingInPlace ? launch.options.stop : &kNever);
}

void Block::faultForMemory(Site site) {
  launch.reserve.spend();
  fault = {site, "limit", "ran out of memory"};
}

void Block::noteCalls(Report &report) const {
  // A function that calls itself is listed once.
  for (const auto *frame = asPointer<const abi::CallFrame>(registers[abi::Caller]); frame;
       frame = frame->outer)
    if (report.calls.empty() || report.calls.back() != frame->site)
      report.calls.emplace_back(frame->site);
}

void Block::leave() {
  unlessOutOfMemory({}, [&] { return fault ? noteCalls(*fault) : void(), 0; });
  registers[abi::Caller] = 0;
  if (onceLock)
    onceLock.unlock();
  _longjmp(exit, 1);
}

/// Texts: those of `reportOfGuard`, and one that is not empty if the values end in a place.
PITON_DEFINE(fail) {
  block.fault = reportOfGuard(site, arguments);
  if (const int64_t *end = arguments + std::stoi(std::string(site.text(3))); !site.text(4).empty())
    block.fault->place = {end[0], end[-1]};
  return 0;
}

static int64_t orFault(std::byte *buffer, Block &block, Site site, int64_t bytes) {
  if (!buffer)
    block.fault = {
        site,
        "limit",
        join("cannot get ", bytes, " more bytes of memory"),
        {{{}, "a block may hold 4 GiB, if the system has them; use fewer or smaller buffers"}}};
  return reinterpret_cast<int64_t>(buffer);
}

static int64_t allocateIn(Arena &arena, Block &block, Site site, int64_t bytes) {
  std::byte *buffer = arena.allocate(bytes);
  if (arena.isLarge())
    block.launch.hasGrown.store(true, std::memory_order_relaxed);
  return orFault(buffer, block, site, bytes);
}

/// The argument of these three is the bytes.
PITON_DEFINE(allocate) { return allocateIn(block.arena, block, site, arguments[0]); }
PITON_DEFINE(allocate_until_end) { return allocateIn(block.lasting, block, site, arguments[0]); }

PITON_DEFINE(new_memref) {
  return orFault(block.memrefs.allocate(arguments[0]), block, site, arguments[0]);
}

/// Arguments: a buffer, an offset, the bytes wanted there, those that exist, and the copy's number.
/// Gives a buffer with the copy at that offset.
PITON_DEFINE(padded_copy) {
  block.paddedCopies.resize(std::max<size_t>(block.paddedCopies.size(), arguments[4] + 1));
  std::vector<std::byte> &copy = block.paddedCopies[arguments[4]];
  copy.resize(arguments[2]);
  std::copy_n(asPointer(arguments[0] + arguments[1]), arguments[3], copy.begin());
  return reinterpret_cast<int64_t>(copy.data()) - arguments[1];
}

/// Argument: what `new_memref` gave, since the last mark.
PITON_DEFINE(free_memref) {
  block.memrefs.free(arguments[0]);
  return 0;
}

PITON_DEFINE(mark_memrefs) { return block.memrefs.mark(); }

/// Arguments: a mark, a count, and that many addresses of memrefs that live on.
PITON_DEFINE(free_memrefs) {
  block.memrefs.freeSince(arguments[0], std::span(arguments + 2, arguments[1]));
  return 0;
}

/// Argument: the first buffer to free.
PITON_DEFINE(release) {
  block.arena.release(asPointer(arguments[0]));
  return 0;
}

static const std::byte *threadStackBottom() {
  static thread_local void *bottom = nullptr;
  pthread_attr_t attributes;
  if (!bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    size_t size = 0;
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  return static_cast<const std::byte *>(bottom);
}

PITON_DEFINE(enter_recursion) {
  constexpr int64_t kMaxDepth = 10000, kStackReserve = int64_t{192} << 10;
  const std::byte *bottom =
      block.launch.runsInPhases() ? block.fiber->stackBottom() : threadStackBottom();
  int64_t left = static_cast<const std::byte *>(__builtin_frame_address(0)) - bottom;
  if (++block.recursionDepth > kMaxDepth || left < kStackReserve)
    block.fault = {site,
                   "limit",
                   "recurses too deeply",
                   {{{},
                     join("recursion is limited to ", kMaxDepth,
                          " calls and by the stack; check that it ends, or use a loop")}}};
  return 0;
}

PITON_DEFINE(leave_recursion) { return --block.recursionDepth; }

} // namespace piton::runtime
