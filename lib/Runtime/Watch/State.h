// What the checker knows about a launch, and about each of its blocks.
#pragma once

#include "../Block.h"
#include "History.h"
#include "Shadow.h"
#include "piton/Runtime/Operand.h"
#include "piton/Runtime/Watcher.h"

#include <set>

namespace piton::runtime {

/// What one pipe tells another when it hands a queue's buffer over.
struct Handover {
  Clock clock = {};
  abi::Pipe to = abi::AllPipes;
};

struct Buffer {
  /// A buffer is given up by `lt.reset_pipe`.
  enum State : uint8_t { Free, Held, Queued, GivenUp };

  /// Whether its accesses can be hazards.
  bool isWatched() const { return isManualSync || isInQueue; }

  State state = Held;
  bool isManualSync = false, isInQueue = false;
  /// How often it has been freed. A view is stale if its tag has another count.
  uint32_t tenancy = 0;
  int64_t address = 0, bytes = 0;
  Shadow shadow;
  History history;

  /// Its `lt.alloc` or `lt.queue`, whose texts are the type and the name.
  Site madeAt;
  Site takenAt, queuedAt;
  /// By tenancy, for the last few.
  std::array<Site, 8> freedAt;
  /// That of its latest `enque` or `free_tensor`.
  Handover handover;
  /// How many ops each pipe had run at its latest `alloc_tensor`.
  Clock stampsWhenTaken = {};
};

/// An `lt.alloc` or `lt.queue`.
struct Owner {
  bool takesRoom() const { return isAlive && !resetAt; }

  std::vector<Buffer> buffers;
  bool isAlive = false;
  Site resetAt;
  int64_t bytes = 0;
  abi::Position position = abi::VecCalc;
  /// Of a queue. `AllPipes` stands for the three that are not scalar.
  abi::Pipe producer = abi::AllPipes, consumer = abi::AllPipes;
  int64_t depth = 0, queued = 0;
};

/// A tag names an owner by its place in the block's list, one of its buffers, and a tenancy.
struct Tag {
  explicit Tag(int64_t bits) : owner((bits >> 40) - 1), tenancy(bits >> 8), slot(bits & 255) {}
  static int64_t pack(size_t owner, uint32_t tenancy, int64_t slot) {
    return static_cast<int64_t>(owner + 1) << 40 | int64_t{tenancy} << 8 | slot;
  }

  size_t owner;
  uint32_t tenancy;
  size_t slot;
};

/// The order between a block's pipes.
struct Pipes {
  struct Flag {
    /// Empty while it is clear.
    Site setAt;
    Clock clock = {};
    /// How many flags the block had set before it.
    int64_t number = 0;
  };

  /// What a pipe knows; or for `AllPipes`, what any does.
  Clock knownTo(abi::Pipe pipe) const {
    return pipe == abi::AllPipes ? knownToAny() : clocks[pipe];
  }
  Clock knownToAny() const;
  /// The stamps up to which accesses are ordered before a pipe's next op.
  Clock finishedFor(abi::Pipe pipe, std::optional<bool> autoSync) const {
    bool isInOrder = pipe == abi::ScalarPipe || (pipe == abi::VectorPipe && autoSync != false);
    Clock finished = clocks[pipe];
    finished[pipe] = isInOrder ? INT64_MAX : settled[pipe];
    return finished;
  }
  /// Only copies reach global memory, so what both their pipes have waited for is over.
  int64_t forgottenCopies(abi::Pipe pipe) const {
    return std::min(settled[pipe],
                    clocks[pipe == abi::LoadPipe ? abi::StorePipe : abi::LoadPipe][pipe]);
  }

  void wait(abi::Pipe pipe, const Clock &flag) {
    if (pipe == abi::ScalarPipe || pipe == abi::AllPipes)
      return waitTogether(pipe, flag);
#pragma GCC unroll 4
    for (size_t other = 0; other < abi::AllPipes; ++other)
      clocks[pipe][other] = std::max(clocks[pipe][other], flag[other]);
    settled[pipe] = std::max(settled[pipe], flag[pipe]);
  }
  void waitTogether(abi::Pipe pipe, const Clock &flag);

  std::array<Clock, abi::AllPipes> clocks = {};
  /// How many of its own ops each pipe has waited for.
  Clock settled = {};
  /// By the pipe that sets it, the one that waits, and the id.
  std::array<Flag, abi::kEventIds * abi::AllPipes * abi::AllPipes> flags;
  int64_t flagsSet = 0;
};

/// Why some bits are undefined.
struct Origin {
  enum Cause : uint8_t { Skipped, Padding, PastTheEnd, WorkSpace };

  Site madeAt, takenAt;
  /// The op that left them so, if any.
  Site leftBy;
  Cause cause = Skipped;

  auto operator<=>(const Origin &) const = default;
};

/// For each block that another has heard from, the last of its epochs that is known to be over. A
/// block starts a new epoch with each signal that it gives.
using Epochs = std::map<int64_t, int64_t>;

/// What follows from something that the checker finds.
enum class Gravity : uint8_t {
  Warning,
  /// The run can go on, if its class is lowered.
  Fault,
  /// The op would touch memory that is not its own, so the run can only go on without it.
  Trespass,
  Fatal
};

struct WatchedLaunch;

struct WatchedBlock {
  Buffer &bufferOf(int64_t tag) { return owners[Tag(tag).owner].buffers[Tag(tag).slot]; }
  /// Passes a finding on, unless it is known, allowed, or comes after a fault.
  void report(Report found, Gravity gravity = Gravity::Fault);
  /// The same of one lane of an operand, with the buffer or the argument that it lies in.
  void report(Report found, const Operand &operand, int64_t lane, Gravity gravity = Gravity::Fault);
  /// Of a difference from the device.
  void warn(Site site, std::string message, std::vector<Note> notes = {});
  bool hasFaulted() const { return block->fault.has_value(); }

  WatchedLaunch *launch = nullptr;
  Block *block = nullptr;
  /// Those from `ownerCount` on are dead, and kept for their memory.
  std::vector<Owner> owners;
  size_t ownerCount = 0;
  /// What is alive in the Unified Buffer and in L1, and the queues' buffers by position.
  int64_t liveBytes = 0, liveL1Bytes = 0;
  std::array<int64_t, 4> queueBuffers = {};
  Pipes pipes = {};
  History globalHistory = {};
  int64_t epoch = 1;
  Epochs heard = {};
  /// The ops that entered these modes, while the block is in them.
  Site counterModeAt = {}, atomicModeAt = {};
};

struct WatchedLaunch {
  struct GlobalAccess {
    int64_t block, epoch;
    Site site;

    bool operator==(const GlobalAccess &) const = default;
  };
  /// The accesses of one kind. Of those to a byte that nothing orders, the first and the latest.
  struct GlobalAccesses {
    IntervalMap<GlobalAccess> first, latest;
  };
  /// A line of global memory in a block's scalar cache.
  struct CachedLine {
    int64_t block;
    Site writtenAt;
    bool isCleaned;
  };
  struct Argument {
    int64_t address, bytes;
    bool awaitsWrite;
  };

  /// The one that an address lies in, or null.
  Argument *argumentAt(int64_t address);

  CheckOptions options;
  Explanation *explanation = nullptr;
  /// Whether it checks, and has nothing to draw or count.
  bool takesPlainOps = false;
  std::vector<Argument> arguments;
  size_t unwrittenOutputs = 0;
  /// By the state that they run on.
  std::map<Block *, WatchedBlock> blocks;

  /// In this phase: plain writes, those of each atomic mode, reads, and uses as a flag.
  std::array<GlobalAccesses, 6> globalAccesses;
  /// What each signal said, by its channel.
  std::map<int64_t, std::vector<Epochs>> signals;
  /// By the address of their first byte.
  std::map<int64_t, CachedLine> cachedLines;

  std::vector<Origin> origins = {Origin()};
  std::map<Origin, uint16_t> originNumbers;
  uint16_t latestOrigin = 0;
  std::vector<Report> reports;
  std::set<std::pair<Site, std::string>> warned;
  std::set<std::pair<std::string_view, int>> faultyLines;
};

inline WatchedBlock &watched(Block &block) { return *block.watched; }

/// Its name in the source, or else its line.
std::string nameOfBuffer(Site madeAt);
/// Its name, if it has one, and then "this" and its type.
std::string describeBuffer(Site madeAt);
Note noteOn(const Buffer &buffer);
/// Makes the record of `count` buffers. The arguments are those that `watch_alloc` and
/// `watch_queue` start with: the address, a buffer's bytes, their pitch and count, and the
/// position.
Owner &addOwner(WatchedBlock &state, Site site, const int64_t *arguments);
/// Reports a view that is stale or queued. `action` says what the op does with it.
void checkHeld(WatchedBlock &state, Site site, int64_t tag, std::string_view staleClass,
               const std::string &action);
inline bool isHeld(const Buffer &buffer, int64_t tag) {
  return buffer.state == Buffer::Held && buffer.tenancy == Tag(tag).tenancy;
}
void checkFlagsAreClear(WatchedBlock &state);
/// Ends the lives of the buffers that last until the block ends.
void releaseAll(WatchedBlock &state);
bool isAllDefined(const Operand &operand);

// The checks of one op, in order. Each may report.

/// Whether the op's lanes are all where they may be. If not, and there is no report, its guards
/// will stop it. It finds the places of indexed operands, which it keeps in `places`.
bool checkPlaces(WatchedBlock &block, const WatchedOp &op,
                 std::array<std::vector<int64_t>, 2> &places);
void checkOverlap(WatchedBlock &block, const WatchedOp &op);
void checkHazards(WatchedBlock &block, const WatchedOp &op);
void checkGlobalAccess(WatchedBlock &block, const WatchedOp &op, const Operand &operand);
/// For a dense access that is not atomic. Gives false, and records nothing, if it is a race.
bool recordUnlessRacing(WatchedBlock &block, Site site, int64_t begin, int64_t end, bool isWrite);
void checkDefined(WatchedBlock &block, const WatchedOp &op, const Operand &operand,
                  std::string_view use);
void followDefinedness(WatchedBlock &block, const WatchedOp &op);

// These fill in the explanation, which there must be.

/// Gives the picture, if this run of the op is drawn.
OpPicture *recordOp(WatchedBlock &block, const WatchedOp &op);
OperandPicture drawOperand(WatchedLaunch &launch, const WatchedOp &op, const Operand &operand);
void drawResults(const WatchedOp &op, OpPicture &picture);
/// `localBytes` is how much is then in use, if the op takes any.
void recordBirth(WatchedBlock &block, Site site, std::string description, int64_t bytes,
                 int64_t localBytes);
void recordDeath(WatchedBlock &block, Site site);
Counts countsOf(const WatchedOp &op);
/// The operand whose lanes are those of the op's mask or count, or -1 if it has none.
int lanesOperandOf(const WatchedOp &op);

} // namespace piton::runtime
