// Runs the blocks of a launch on threads, in phases from one `sync_all` to the next.

#include "Tensors/Call.h"

#include <algorithm>
#include <utility>

namespace piton::runtime {

Launcher::Launcher() : launch(std::make_unique<Launch>()) {}
Launcher::~Launcher() = default;

/// Blocks start in rising order, so every block below a faulty one has started and will be heard.
static void collectFault(Launch &launch, Block &block) {
  if (!block.fault)
    return;
  launch.nextBlock = launch.options.blocks;
  // The fault of a nested launch names its own block.
  block.fault->block = std::max(block.fault->block, block.index());
  std::scoped_lock lock(launch.faultMutex);
  if (!launch.fault || block.index() < launch.fault->block)
    launch.fault = std::move(block.fault);
  block.fault.reset();
}

/// Calls `step(thread, number)` for every block, unless one faults.
template <typename Step>
static void forEachBlock(Launch &launch, int threads, Step step) {
  launch.nextBlock = 0;
  launch.pool.run(threads, [&](int thread) {
    for (int64_t number = launch.nextBlock++; number < launch.options.blocks;
         number = launch.nextBlock++)
      step(thread, number);
  });
}

static void startPhase(Launch &launch) {
  if (launch.options.observer)
    launch.options.observer->phaseStarts();
}

static void provideBlocks(Launch &launch, int64_t count) {
  while (std::ssize(launch.blocks) < count)
    launch.blocks.push_back(std::make_unique<Block>(launch));
}

static void runToTheEnd(Launch &launch, int threads) {
  provideBlocks(launch, threads);
  startPhase(launch);
  forEachBlock(launch, threads, [&](int thread, int64_t number) {
    Block &block = *launch.blocks[thread];
    if (!block.mustStop({}))
      block.run(number);
    collectFault(launch, block);
  });
}

static void runToNextSync(Launch &launch, int threads, std::span<std::unique_ptr<Block>> blocks) {
  startPhase(launch);
  for (std::unique_ptr<Block> &block : blocks) {
    block->waitingAt = {};
    block->isRunnable = true;
  }
  launch.isStuck = false;
  do {
    std::atomic<bool> hasProgressed = false;
    forEachBlock(launch, threads, [&](int, int64_t number) {
      Block &block = *blocks[number];
      if (std::exchange(block.isRunnable, false)) {
        block.fiber->resume();
        if (!std::exchange(block.hasWaitedInVain, false))
          hasProgressed = true;
      }
      collectFault(launch, block);
    });
    launch.isStuck = !hasProgressed;
  } while (!launch.fault && std::ranges::any_of(blocks, &Block::isRunnable));
}

static void runInPhases(Launch &launch, int threads) {
  provideBlocks(launch, launch.options.blocks);
  std::span blocks = std::span(launch.blocks).first(launch.options.blocks);
  // As large as a thread's, unless that takes too much address space.
  size_t stackMebibytes = std::clamp<size_t>(512 / blocks.size(), 1, 8);
  for (int64_t number = 0; number < std::ssize(blocks); ++number) {
    Block &block = *blocks[number];
    if (!block.fiber)
      block.fiber = Fiber::create(stackMebibytes << 20);
    if (!block.fiber) {
      launch.fault = {{},
                      "limit",
                      join("cannot get a stack for each of ", launch.options.blocks,
                           " blocks, which sync_all needs; launch fewer"),
                      {},
                      number};
      return;
    }
    block.registers[abi::BlockIndex] = number;
    block.fiber->restart(
        [](void *self) { static_cast<Block *>(self)->run(static_cast<Block *>(self)->index()); },
        &block);
  }

  auto isWaiting = [](const std::unique_ptr<Block> &block) {
    return static_cast<bool>(block->waitingAt);
  };
  do {
    runToNextSync(launch, threads, blocks);
  } while (!launch.fault && std::ranges::all_of(blocks, isWaiting));

  auto waiting = std::ranges::find_if(blocks, isWaiting);
  if (!launch.fault && waiting != blocks.end()) {
    launch.fault = {
        (*waiting)->waitingAt,
        "deadlock",
        join("would wait for ever, since block ",
             (*std::ranges::find_if_not(blocks, isWaiting))->index(), " has returned"),
        {{{}, "every block must run the same number of lt.sync_all, even one with no work"}},
        (*waiting)->index()};
    (*waiting)->noteCalls(*launch.fault);
  }
  for (std::unique_ptr<Block> &block : blocks)
    if (!block->line.empty())
      block->flushOutput();
}

static void runBlocks(Launch &launch) {
  const LaunchOptions &options = launch.options;
  int threads = options.observer
                    ? 1
                    : static_cast<int>(std::min<int64_t>(
                          {options.threads, options.blocks, ThreadPool::mostThreads()}));
  if (options.observer)
    options.observer->launchStarts();
  if (launch.runsInPhases())
    runInPhases(launch, threads);
  else
    runToTheEnd(launch, threads);
}

// What is rare stays out of line: its stack frame alone would cost as much as a small kernel.

[[gnu::noinline]] static void giveMemoryBack(Launch &launch) {
  launch.hasGrown = false;
  launch.heap.shrink();
  for (const auto *states : {&launch.blocks, &launch.helpers})
    for (const std::unique_ptr<Block> &block : *states) {
      block->arena.shrink();
      block->lasting.shrink();
    }
  if (launch.nested)
    giveMemoryBack(*launch.nested);
}

/// Takes the fault of the one block that has run, or without one, runs all blocks.
[[gnu::noinline]] static const Report *conclude(Launch &launch, Block *faulty) {
  launch.fault.reset();
  if (faulty)
    collectFault(launch, *faulty);
  else
    runBlocks(launch);
  launch.isUpdatingInPlace = false;
  if (launch.fault && launch.reserve.wasSpent()) {
    launch.heap.keepOnlyVariables();
    launch.heap.shrink();
    emptyPageCache();
  }
  // Each block has a stack, and memory for its buffers.
  launch.blocks.resize(std::min<size_t>(launch.blocks.size(), 2 * ThreadPool::mostThreads()));
  return launch.fault ? &*launch.fault : nullptr;
}

static const Report *start(Launch &launch, abi::Entry entry, int64_t *slots,
                           const LaunchOptions &options) {
  launch.entry = entry;
  launch.slots = slots;
  launch.options = options;
  launch.sharedFlags.clear();
  launch.heap.reset(options.reusedResults);
  if (launch.results.mark() != 0) [[unlikely]]
    launch.results.freeSince(0, options.reusedResults);
  if (options.blocks != 1 || options.observer || launch.blocks.empty())
    return conclude(launch, nullptr);
  Block &block = *launch.blocks.front();
  block.run(0);
  return block.fault ? conclude(launch, &block) : nullptr;
}

const Report *Launcher::run(abi::Entry entry, int64_t *slots, const LaunchOptions &options) {
  DefaultFloatMode floatMode;
  launch->floatMode = &floatMode;
  const Report *fault = start(*launch, entry, slots, options);
  launch->pool.rest();
  if (launch->hasGrown.load(std::memory_order_relaxed) || launch->heap.isLarge()) [[unlikely]]
    giveMemoryBack(*launch);
  return fault;
}

void Launcher::dropResults() {
  launch->results.clear();
  launch->heap.keepOnlyVariables();
  if (launch->heap.isLarge())
    launch->heap.shrink();
}

std::shared_ptr<std::byte> Launcher::takeResult(void *tensor) {
  return launch->heap.detach(static_cast<std::byte *>(tensor));
}

/// Arguments: an `abi::Entry`, its slots, the blocks, and whether they may wait for each other.
PITON_DEFINE(launch) {
  if (!heapOf(block, site))
    return 0;
  Launch &outer = block.launch;
  if (!outer.nested) {
    outer.nested = std::make_unique<Launch>();

    outer.nested->isNested = true;
  }
  LaunchOptions options = outer.options;
  options.blocks = arguments[2];
  options.synchronizes = arguments[3] != 0;
  if (const Report *fault = start(*outer.nested, std::bit_cast<abi::Entry>(arguments[0]),
                                  asPointer<int64_t>(arguments[1]), options)) {
    block.fault = *fault;
    block.fault->site = fault->site ? fault->site : site;
    block.fault->notes.push_back(
        {site, join("that is in block ", fault->block, " of this launch")});
  }
  outer.nested->pool.rest();
  if (outer.nested->hasGrown)
    outer.hasGrown = true;
  startPhase(outer);
  return 0;
}

PITON_DEFINE(sync_all) {
  if (block.launch.runsInPhases()) {
    block.waitingAt = site;
    block.fiber->suspend();
  }
  return 0;
}

/// Lets the other blocks have a turn.
PITON_DEFINE(poll) {
  if (block.launch.runsInPhases()) {
    block.isRunnable = true;
    block.fiber->suspend();
  }
  return 0;
}

PITON_DEFINE(lock_global) {
  block.launch.globalMemory.lock();
  return 0;
}

PITON_DEFINE(unlock_global) {
  block.launch.globalMemory.unlock();
  return 0;
}

} // namespace piton::runtime
