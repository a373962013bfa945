// The order between pipes: flags, barriers and hazards.

#include "State.h"

namespace piton::runtime {

static void raiseTo(Clock &clock, const Clock &other) {
  std::ranges::transform(clock, other, clock.begin(), std::ranges::max);
}

void Pipes::wait(abi::Pipe waiting, const Clock &flag) {
  // The scalar pipe issues every op, so all pipes wait with it.
  for (size_t pipe = 0; pipe < clocks.size(); ++pipe) {
    if (pipe != waiting && waiting != abi::ScalarPipe)
      continue;
    raiseTo(clocks[pipe], flag);
    settled[pipe] = std::max(settled[pipe], flag[pipe]);
  }
}

void Pipes::forget(int64_t begin, int64_t end) {
  for (size_t pipe = 0; pipe < clocks.size() && begin < end; ++pipe) {
    reads[pipe].erase(begin, end);
    writes[pipe].erase(begin, end);
  }
}

static std::string flagClauses(int64_t from, int64_t to) {
  return join("pipes(", abi::kPipeNames[from], ", ", abi::kPipeNames[to], ")");
}

/// Arguments of both: the two pipes and the id.
PITON_DEFINE(watch_set_flag) {
  WatchedBlock &state = watched(block);
  auto [flag, isNew] = state.pipes.flags.try_emplace(
      {arguments[0], arguments[1], arguments[2]},
      Pipes::Flag{site, state.pipes.clocks[arguments[0]], state.pipes.flagsSet++});
  if (!isNew)
    state.fault(site, "unpaired flag",
                join("sets the flag ", flagClauses(arguments[0], arguments[1]), " id(",
                     arguments[2], "), which is already set"),
                {{flag->second.setAt, "it was set here; wait for it first, or use another id"}});
  return 0;
}

PITON_DEFINE(watch_wait_flag) {
  WatchedBlock &state = watched(block);
  if (auto flag = state.pipes.flags.extract({arguments[0], arguments[1], arguments[2]})) {
    state.pipes.wait(static_cast<abi::Pipe>(arguments[1]), flag.mapped().clock);
    return 0;
  }
  std::string clauses = join(flagClauses(arguments[0], arguments[1]), " id(", arguments[2], ")");
  state.fault(
      site, "unpaired flag", "would wait for ever for the flag " + clauses + ", which is not set",
      {{{}, "run lt.set_flag " + clauses + " first; for a loop's first round, before the loop"}});
  return 0;
}

/// Argument: the pipe.
PITON_DEFINE(watch_pipe_barrier) {
  Pipes &pipes = watched(block).pipes;
  pipes.settled[arguments[0]] = pipes.clocks[arguments[0]][arguments[0]];
  return 0;
}

PITON_DEFINE(watch_barrier) {
  Pipes &pipes = watched(block).pipes;
  Clock latest = {};
  for (const Clock &clock : pipes.clocks)
    raiseTo(latest, clock);
  pipes.wait(abi::ScalarPipe, latest);
  return 0;
}

static bool isWatched(const WatchedOp &op, const Operand &operand) {
  const Buffer *buffer = operand.buffer;
  if (!buffer && (op.flags & abi::IsCopy) != 0)
    buffer = op.operands[0].buffer ? op.operands[0].buffer : op.operands[1].buffer;
  return buffer && (buffer->isManualSync || (buffer->isInQueue && (op.flags & abi::IsScalar) == 0));
}

static void checkRun(WatchedBlock &block, const WatchedOp &op, const Operand &operand,
                     int64_t begin, int64_t end) {
  Pipes &pipes = block.pipes;
  abi::Pipe own = op.pipe();
  for (int64_t other = 0; other < abi::AllPipes && !block.hasFaulted(); ++other) {
    bool isOwnCopyPipe = other == own && (own == abi::LoadPipe || own == abi::StorePipe);
    if (other == own && (!isOwnCopyPipe || block.launch->warnedAt.contains(op.site)))
      continue;
    int64_t finished = other == own ? pipes.settled[own] : pipes.clocks[own][other];
    auto isUnordered = [&](const Pipes::Access &access) { return access.stamp > finished; };
    auto found = pipes.writes[other].find(begin, end, isUnordered);
    std::string_view earlierVerb = found ? "writes" : "reads";
    if (!found && operand.isWritten())
      found = pipes.reads[other].find(begin, end, isUnordered);
    if (!found)
      continue;

    Site earlier = found->second.site;
    std::string access = join(operand.isWritten() ? "writes " : "reads ",
                              op.describeLane(operand, operand.laneAt(found->first)), " on pipe ",
                              abi::kPipeNames[own]);
    std::string party = join("'", earlier.opName(), "' ", earlierVerb, " it here; ");
    if (isOwnCopyPipe)
      block.warnOnce(
          op.site,
          access + ", where Atlas A2 may still be running an earlier copy of the same bytes",
          {{earlier,
            join(party, "put lt.pipe_barrier pipe(", abi::kPipeNames[own], ") between the two")}});
    else
      block.fault(op, operand, "hazard",
                  join(access, ", while pipe ", abi::kPipeNames[other], " may still be using it"),
                  block.launch->withElement(
                      {{earlier, join(party, "put lt.set_flag ", flagClauses(other, own),
                                      " id(N) after it, and lt.wait_flag ", flagClauses(other, own),
                                      " id(N) before the later op")}},
                      found->first));
  }
}

void checkHazards(WatchedBlock &block, const WatchedOp &op) {
  abi::Pipe pipe = op.pipe();
  Pipes::Access access{++block.pipes.clocks[pipe][pipe], op.site};
  for (const Operand &operand : op.operands)
    if (isWatched(op, operand))
      operand.forEachRun(
          [&](int64_t begin, int64_t end) { checkRun(block, op, operand, begin, end); });
  // A scalar read is over at once.
  if (op.getFlow() == abi::Flow::Use)
    return;
  for (const Operand &operand : op.operands)
    if (isWatched(op, operand))
      operand.forEachRun([&](int64_t begin, int64_t end) {
        (operand.isWritten() ? block.pipes.writes : block.pipes.reads)[pipe].assign(begin, end,
                                                                                    access);
      });
}

} // namespace piton::runtime
