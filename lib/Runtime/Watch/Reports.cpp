// What becomes of the checker's findings: a fault, a warning or nothing.

#include "State.h"

namespace piton::runtime {

void WatchedBlock::report(Report found, Gravity gravity) {
  const CheckOptions &options = launch->options;
  Severity severity =
      gravity >= Gravity::Trespass ? Severity::Fault : options.severityOf(found.faultClass);
  if (!options.checks || hasFaulted() || severity == Severity::Allowed)
    return;
  found.block = block->index();
  found.isWarning = gravity == Gravity::Warning || severity == Severity::Warning;
  if (!found.isWarning && (!options.keepsGoing || gravity == Gravity::Fatal)) {
    block->fault = std::move(found);
    return;
  }
  // Each inlined call of a function has sites of its own.
  auto isTwin = [&](const Report &other) {
    return other.isWarning && other.faultClass == found.faultClass &&
           other.site.file() == found.site.file() && other.site.line() == found.site.line() &&
           other.site.column() == found.site.column();
  };
  bool isNew = found.isWarning
                   ? launch->warned.emplace(found.site, found.faultClass).second &&
                         std::ranges::none_of(launch->reports, isTwin)
                   : launch->faultyLines.emplace(found.site.file(), found.site.line()).second;
  if (isNew)
    block->noteCalls(launch->reports.emplace_back(std::move(found)));
}

void WatchedBlock::report(Report found, const Operand &operand, int64_t lane, Gravity gravity) {
  if (operand.buffer)
    found.notes.push_back(noteOn(*operand.buffer));
  else if (int64_t past = std::min<int64_t>(operand.viewBytes, 0); lane >= 0)
    found.place = {operand.address + past, operand.addressOf(lane) - operand.address - past};
  report(std::move(found), gravity);
}

void WatchedBlock::warn(Site site, std::string message, std::vector<Note> notes) {
  report({site, "device", std::move(message), std::move(notes)}, Gravity::Warning);
}

/// Texts and arguments: those of a guard.
PITON_DEFINE(watch_warning) {
  WatchedBlock &state = watched(block);
  if (!state.launch->warned.contains({site, "device"}))
    state.report(reportOfGuard(site, arguments), Gravity::Warning);
  return 0;
}

std::string nameOfBuffer(Site madeAt) {
  return madeAt.text(1).empty() ? join("the buffer of line ", madeAt.line())
                                : std::string(madeAt.text(1));
}

std::string describeBuffer(Site madeAt) {
  std::string_view name = madeAt.text(1);
  return join(name, name.empty() ? "" : ", ", "this ", madeAt.text(0));
}

Note noteOn(const Buffer &buffer) {
  return {buffer.madeAt, join(buffer.isInQueue ? "the buffer belongs to " : "the buffer is ",
                              describeBuffer(buffer.madeAt))};
}

std::string WatchedOp::describeLane(const Operand &operand, int64_t lane) const {
  if ((flags & abi::IsScalar) != 0)
    return operand.buffer ? join("element ",
                                 (operand.address - operand.buffer->address) / operand.elementBytes,
                                 " of its buffer")
                          : "an element of global memory";
  int64_t bit = operand.bitOf(lane);
  std::string place =
      operand.laneBits == 1 ? join("bit ", bit) : join("element ", bit / 8 / operand.elementBytes);
  // A copy of one row has no repeats, but its author thinks in those of the ops around it.
  bool isCopy = (flags & abi::IsCopy) != 0;
  bool isRows = isCopy ? operand.total > operand.perRepeat : (flags & abi::WorksOnRows) != 0;
  int64_t perRepeat =
      isCopy && !isRows ? abi::kRepeatBytes / operand.elementBytes : operand.perRepeat;
  return join(place, " of its ", nameOf(operand), isRows ? " (row " : " (repeat ", lane / perRepeat,
              ", lane ", lane % perRepeat, ")");
}

} // namespace piton::runtime
