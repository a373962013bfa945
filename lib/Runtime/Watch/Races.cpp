// What blocks do to global memory, and whether anything orders them.

#include "State.h"

namespace piton::runtime {

using GlobalAccess = WatchedLaunch::GlobalAccess;

/// The other kinds of access are the atomic modes, with none for a plain write.
static constexpr size_t kReading = 4, kSignalling = 5;

namespace {
struct Race {
  int64_t address;
  GlobalAccess earlier;
  size_t kind;
};
} // namespace

static bool isShared(const Block &block, int64_t address) {
  return block.launch.options.blocks != 1 && !block.arena.owns(address) &&
         !block.memrefs.owns(address);
}

static std::optional<Race> findRace(WatchedBlock &block, size_t kind, int64_t begin, int64_t end) {
  auto isUnordered = [&](const GlobalAccess &access) {
    if (access.block == block.block->index())
      return false;
    auto heard = block.heard.find(access.block);
    return heard == block.heard.end() || heard->second < access.epoch;
  };
  for (size_t other = 0; other <= kSignalling; ++other) {
    const WatchedLaunch::GlobalAccesses &accesses = block.launch->globalAccesses[other];
    if ((other == kind && kind != abi::NoAtomic) || accesses.first.empty())
      continue;
    for (const IntervalMap<GlobalAccess> *known : {&accesses.first, &accesses.latest})
      if (auto found = known->find(begin, end, isUnordered))
        return Race{found->first, found->second, other};
  }
  return std::nullopt;
}

static void record(WatchedBlock &block, Site site, size_t kind, int64_t begin, int64_t end) {
  GlobalAccess access{block.block->index(), block.epoch, site};
  block.launch->globalAccesses[kind].first.fillGaps(begin, end, access);
  // Where blocks run one after another, the first to touch a byte says it all.
  if (block.block->launch.runsInPhases())
    block.launch->globalAccesses[kind].latest.assign(begin, end, access);
}

/// `action` says what the later op does.
static Report reportOf(const Race &race, Site site, const std::string &action) {
  constexpr std::array kVerbs = {
      " writes", " adds to",     " takes a maximum into", " takes a minimum into",
      " reads",  " signals with"};
  Note party{race.earlier.site, join("block ", race.earlier.block, kVerbs[race.kind],
                                     " it here; give each block its own part, put lt.sync_all "
                                     "between the two, or use one atomic mode for both")};
  return {site,
          "race",
          join(action, ", which block ", race.earlier.block,
               race.kind == kReading ? " also reads" : " also writes"),
          {party}};
}

static void reportRace(WatchedBlock &block, const WatchedOp &op, const Operand &operand,
                       const Race &race) {
  int64_t lane = operand.laneAt(race.address);
  block.report(reportOf(race, op.site, op.describeAccess(operand, lane)), operand, lane);
}

static constexpr int64_t kCacheLineBytes = 64;

/// On the device, each argument starts a line.
static int64_t lineOf(WatchedLaunch &launch, int64_t address) {
  const WatchedLaunch::Argument *argument = launch.argumentAt(address);
  return address - (address - (argument ? argument->address : 0)) % kCacheLineBytes;
}

static void checkCacheLine(WatchedBlock &block, const WatchedOp &op, const Operand &operand) {
  int64_t own = block.block->index();
  WatchedLaunch::CachedLine mine{own, op.site, false};
  WatchedLaunch::CachedLine &line =
      block.launch->cachedLines.try_emplace(lineOf(*block.launch, operand.address), mine)
          .first->second;
  if (line.block != own && !block.launch->warned.contains({op.site, "device"}))
    block.report({op.site,
                  "device",
                  join("writes into a 64-byte line that block ", line.block,
                       " writes too, so one core's cache may undo the other's write on Atlas A2"),
                  {{line.writtenAt, join("block ", line.block,
                                         " writes into it here; give each block whole lines, or "
                                         "write with lt.data_copy_pad")}}},
                 operand, 0, Gravity::Warning);
  line = mine;
}

/// Arguments: an address, and whether the whole cache is meant.
PITON_DEFINE(watch_clean_cache) {
  WatchedLaunch &launch = *watched(block).launch;
  auto lines = arguments[1] != 0 ? std::pair(launch.cachedLines.begin(), launch.cachedLines.end())
                                 : launch.cachedLines.equal_range(lineOf(launch, arguments[0]));
  for (auto &[address, line] : std::ranges::subrange(lines.first, lines.second))
    line.isCleaned |= line.block == block.index();
  return 0;
}

static void noteWrite(WatchedLaunch &launch, int64_t address) {
  WatchedLaunch::Argument *argument =
      launch.unwrittenOutputs != 0 ? launch.argumentAt(address) : nullptr;
  if (argument && std::exchange(argument->awaitsWrite, false))
    --launch.unwrittenOutputs;
}

bool recordUnlessRacing(WatchedBlock &block, Site site, int64_t begin, int64_t end, bool isWrite) {
  if (isShared(*block.block, begin)) {
    size_t kind = isWrite ? size_t{abi::NoAtomic} : kReading;
    if (findRace(block, kind, begin, end))
      return false;
    record(block, site, kind, begin, end);
  }
  if (isWrite)
    noteWrite(*block.launch, begin);
  return true;
}

void checkGlobalAccess(WatchedBlock &block, const WatchedOp &op, const Operand &operand) {
  if (operand.isEmpty() || operand.viewBytes <= 0)
    return;
  if (operand.isWritten())
    noteWrite(*block.launch, operand.address);
  if (!isShared(*block.block, operand.address))
    return;
  size_t kind = operand.isWritten() ? op.atomicMode : kReading;
  bool isReported = false;
  operand.forEachRun([&](int64_t begin, int64_t end) {
    if (std::optional<Race> race = findRace(block, kind, begin, end);
        race && !std::exchange(isReported, true))
      reportRace(block, op, operand, *race);
    record(block, op.site, kind, begin, end);
  });
  // Upstream's stores have no element size here, and are not for the device.
  if (operand.isWritten() && (op.flags & abi::IsScalar) != 0 && operand.elementBytes != 0)
    checkCacheLine(block, op, operand);
}

/// Argument: the address of a flag in global memory.
PITON_DEFINE(watch_mailbox) {
  WatchedBlock &state = watched(block);
  int64_t begin = arguments[0], end = begin + int64_t{sizeof(int32_t)};
  noteWrite(*state.launch, begin);
  if (!isShared(block, begin))
    return 0;
  if (std::optional<Race> race = findRace(state, kSignalling, begin, end)) {
    Report report = reportOf(*race, site, "uses its flag");
    report.place = {begin, 0};
    state.report(std::move(report));
  }
  record(state, site, kSignalling, begin, end);
  return 0;
}

void Watcher::launchStarts() {
  launch->signals.clear();
  launch->cachedLines.clear();
}

void Watcher::phaseStarts() {
  launch->globalAccesses = {};
  std::erase_if(launch->cachedLines, [](const auto &entry) { return entry.second.isCleaned; });
}

void Watcher::signals(Block &block, int64_t channel) {
  WatchedBlock &state = watched(block);
  launch->signals[channel].emplace_back(state.heard)[block.index()] = state.epoch++;
}

void Watcher::hears(Block &block, int64_t channel, int64_t number) {
  // A flag in global memory may have been set by a plain write.
  const std::vector<Epochs> &sent = launch->signals[channel];
  if (sent.empty())
    return;
  for (auto [sender, epoch] : number < 0 ? sent.back() : sent[number]) {
    int64_t &known = watched(block).heard[sender];
    known = std::max(known, epoch);
  }
}

} // namespace piton::runtime
