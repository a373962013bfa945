// The state of a running block, and of the launch that it belongs to.
#pragma once

#include "Arena.h"
#include "Fiber.h"
#include "Heap.h"
#include "MemRefs.h"
#include "Reserve.h"
#include "ThreadPool.h"
#include "piton/Runtime/FloatMode.h"
#include "piton/Runtime/Launcher.h"

#include <atomic>
#include <bit>
#include <csetjmp>
#include <mutex>

namespace piton::runtime {

struct WatchedBlock;

/// The buffers of one `lt.alloc` or `lt.queue`, and the local address of the first.
struct MappedBuffers {
  int64_t address, start, bytes, pitch, count, tag;
};

/// How often one block has set a flag that blocks share, in each mode, and has waited for it.
struct SharedFlag {
  std::array<int64_t, 2> sets = {}, waits = {};
};

struct Block {
  explicit Block(Launch &launch) : launch(launch) {}

  int64_t index() const { return registers[abi::BlockIndex]; }
  /// Runs the launch's entry point as block `number`, until it returns or faults.
  void run(int64_t number);
  /// Leaves the compiled code if there is a fault. No object with a destructor may be in the way.
  void leaveIfFaulted() {
    if (fault) [[unlikely]]
      leave();
  }
  [[noreturn]] void leave();
  /// Adds the calls that are under way.
  void noteCalls(Report &report) const;
  void flushOutput();
  void heedStopRequests();
  /// Whether it has a fault, which a request to stop now becomes.
  bool mustStop(Site site);

  /// Gives what `work` does, or 0 and a fault if a standard container cannot grow.
  template <typename Work>
  int64_t unlessOutOfMemory(Site site, Work work) {
    try {
      return work();
    } catch (const std::bad_alloc &) {
      faultForMemory(site);
      return 0;
    }
  }
  void faultForMemory(Site site);

  /// Compiled code finds these at the start.
  std::array<int64_t, abi::kRegisterNames.size()> registers = {};
  Launch &launch;
  Arena arena;
  /// For buffers that live until the block ends.
  Arena lasting;
  /// What each `piton.readable` has copied last.
  std::vector<std::vector<std::byte>> paddedCopies;
  MemRefs memrefs;
  std::optional<Report> fault;
  std::jmp_buf exit = {};
  int64_t recursionDepth = 0;
  /// Only in programs that use local addresses, in the order in which they were made.
  std::vector<MappedBuffers> mappedBuffers;
  /// What the checker knows of it, if it is watching.
  WatchedBlock *watched = nullptr;
  /// The part of a line that has been printed, but not yet ended.
  std::string line;
  /// Held from `begin_once` to `end_once`.
  std::unique_lock<std::mutex> onceLock;

  /// Only in launches that synchronize.
  std::unique_ptr<Fiber> fiber;
  Site waitingAt;
  /// Whether it has neither returned nor reached a `sync_all`.
  bool isRunnable = false;
  /// Whether all that it did in its last turn was to find that it must still wait.
  bool hasWaitedInVain = false;

  /// Only in helpers: the next item of this one's part of a loop.
  alignas(64) std::atomic<int64_t> nextItem = 0;
};

struct Launch {
  /// A single block has nobody to wait for.
  bool runsInPhases() const { return options.synchronizes && options.blocks > 1; }
  bool mayUseHeap() const { return options.blocks == 1 && !isNested; }

  abi::Entry entry = nullptr;
  int64_t *slots = nullptr;
  LaunchOptions options;
  ThreadPool pool;
  /// That of the host's thread, for its callbacks.
  DefaultFloatMode *floatMode = nullptr;
  /// One for each thread; or, in a launch that synchronizes, for each block.
  std::vector<std::unique_ptr<Block>> blocks;
  /// What block 0 has returned, and what earlier launches returned that this one's arguments are.
  MemRefs results;
  /// Whether there is memory to give back when it ends.
  std::atomic<bool> hasGrown = false;
  std::mutex globalMemory, faultMutex;
  std::optional<Report> fault;
  std::atomic<int64_t> nextBlock = 0;
  /// By block and id, once a block has used one. `globalMemory` guards it.
  std::vector<std::array<SharedFlag, abi::kCrossCoreFlagIds>> sharedFlags;
  /// Set once every block that has not stopped waits for another.
  bool isStuck = false;

  // For whole tensors.
  Heap heap;
  /// A stop would then leave the variable half written, so it waits.
  bool isUpdatingInPlace = false;
  Reserve reserve;
  /// The states on which threads run the ranges of a loop.
  std::vector<std::unique_ptr<Block>> helpers;
  std::vector<HostTensor> callbackResults;
  /// Where this one's kernels are launched.
  std::unique_ptr<Launch> nested;
  bool isNested = false;
};

inline bool Block::mustStop(Site site) {
  if (launch.options.stop && *launch.options.stop != 0 && !fault) [[unlikely]]
    fault = {site, "interrupt",
             site ? "was running when the host asked to stop" : "the host asked to stop"};
  return fault.has_value();
}

template <typename Pointee = std::byte>
Pointee *asPointer(int64_t argument) {
  return std::bit_cast<Pointee *>(argument);
}

} // namespace piton::runtime

#define PITON_FUNCTION(name, ...)                                                                  \
  extern "C" int64_t piton_##name(void *, piton::abi::Site, const int64_t *);
#include "piton/Runtime/Functions.def"

/// Starts the definition of `piton_<name>`, whose body sees `block`, `site` and `arguments`.
#define PITON_DEFINE(name)                                                                         \
  static int64_t name##Body(Block &block, Site site, const int64_t *arguments);                    \
  extern "C" int64_t piton_##name(void *state, abi::Site site, const int64_t *arguments) {         \
    Block &block = *static_cast<Block *>(state);                                                   \
    int64_t result =                                                                               \
        block.unlessOutOfMemory(site, [&] { return name##Body(block, site, arguments); });         \
    block.leaveIfFaulted();                                                                        \
    return result;                                                                                 \
  }                                                                                                \
  static int64_t name##Body(Block &block, Site site, const int64_t *arguments)
