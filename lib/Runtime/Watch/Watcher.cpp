// The checker's view of blocks: their start and end, their modes, and their reports.

#include "State.h"

namespace piton::runtime {

Watcher::Watcher(bool checks, Explanation *explanation)
    : launch(std::make_unique<WatchedLaunch>()) {
  launch->checks = checks;
  launch->explanation = explanation;
}

Watcher::~Watcher() = default;

const std::vector<Report> &Watcher::warnings() const { return launch->warnings; }

void Watcher::nameArray(std::string name, const void *start, int64_t elements,
                        int64_t elementBytes) {
  launch->arrays.push_back(
      {std::move(name), reinterpret_cast<int64_t>(start), elements, elementBytes});
}

std::vector<Note> WatchedLaunch::withElement(std::vector<Note> notes, int64_t address) const {
  for (const Array &array : arrays)
    if (address >= array.address && address < array.address + array.elements * array.elementBytes)
      notes.push_back({{},
                       join("that is element ", (address - array.address) / array.elementBytes,
                            " of ", array.name)});
  return notes;
}

WatchedBlock &watched(Block &block) {
  return static_cast<Watcher *>(block.launch.options.observer)->launch->blocks[&block];
}

void Watcher::blockStarts(Block &block) {
  WatchedBlock &state = watched(block) = {};
  state.launch = launch.get();
  state.block = &block;
  if (launch->explanation)
    ++launch->explanation->blocks;
}

void Watcher::phaseStarts() { launch->globalAccesses = {}; }

std::optional<Report> Watcher::blockReturns(Block &block) {
  WatchedBlock &state = watched(block);
  if (!state.pipes.flags.empty()) {
    const auto &[name, flag] = *std::ranges::min_element(
        state.pipes.flags, {}, [](auto &entry) { return entry.second.number; });
    state.fault(flag.setAt, "unpaired flag", "sets a flag that is still set when the block returns",
                {{{},
                  join("add lt.wait_flag pipes(", abi::kPipeNames[name[0]], ", ",
                       abi::kPipeNames[name[1]], ") id(", name[2], ") before the end")}});
  }
  if (state.counterModeAt)
    state.fault(state.counterModeAt, "mode",
                "enters counter mode, which is still on when the block returns",
                {{{}, "the next kernel would inherit it: run lt.set_mask_norm before the end"}});
  if (state.atomicModeAt)
    state.fault(state.atomicModeAt, "mode",
                "enters an atomic mode, which is still on when the block returns",
                {{{}, "the next kernel would inherit it: run lt.set_atomic_none before the end"}});
  return std::move(block.fault);
}

bool Watcher::isDefined(Block &block, int64_t tag, int64_t address, int64_t bytes) {
  if (tag == 0 || !launch->checks)
    return true;
  const Buffer &buffer = watched(block).bufferOf(tag);
  return buffer.shadow.isDefined(address - buffer.address, address - buffer.address + bytes);
}

void WatchedBlock::fault(Site site, std::string_view faultClass, std::string message,
                         std::vector<Note> notes) {
  if (launch->checks && !hasFaulted())
    block->fault = {site, std::string(faultClass), std::move(message), std::move(notes)};
}

void WatchedBlock::fault(const WatchedOp &op, const Operand &operand, std::string_view faultClass,
                         std::string message, std::vector<Note> notes) {
  if (operand.buffer)
    notes.push_back(noteOn(*operand.buffer));
  fault(op.site, faultClass, std::move(message), std::move(notes));
}

void WatchedBlock::warnOnce(Site site, std::string message, std::vector<Note> notes) {
  if (launch->checks && launch->warnedAt.insert(site).second)
    launch->warnings.push_back(
        {site, "device", std::move(message), std::move(notes), block->index()});
}

Note noteOn(const Buffer &buffer) {
  return {buffer.madeAt,
          join(buffer.isInQueue ? "the buffer belongs to this " : "the buffer is this ",
               buffer.madeAt.text(0))};
}

/// Arguments: the register and its new value.
PITON_DEFINE(watch_mode) {
  WatchedBlock &state = watched(block);
  (arguments[0] == abi::CounterMode ? state.counterModeAt : state.atomicModeAt) =
      arguments[1] != 0 ? site : Site();
  return 0;
}

} // namespace piton::runtime
