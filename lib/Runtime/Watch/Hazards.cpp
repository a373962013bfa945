// Accesses to the same bytes that nothing orders.

#include "State.h"

namespace piton::runtime {

namespace {

class HazardCheck {
public:
  HazardCheck(WatchedBlock &block, const WatchedOp &op)
      : block(block), options(block.launch->options), pipes(block.pipes), op(op), own(op.pipe()),
        finished(pipes.finishedFor(own, options.autoSync)),
        access{++pipes.clocks[own][own], op.site, op.atomicMode} {}

  void run() {
    if (own == abi::ScalarPipe && options.autoSync == true)
      return waitForBuffer(op.operands[0]);
    for (const Operand &operand : op.operands)
      if (History *history = historyOf(operand); history && mayConflict(*history, operand))
        check(*history, operand);
    if (op.operands.back().isScratch() && options.followsAscendApi)
      checkWorkSpace(op.operands.back());
    // A scalar read is over at once.
    if (op.flow == abi::Flow::Use)
      return;
    for (const Operand &operand : op.operands)
      if (History *history = historyOf(operand))
        record(*history, operand);
  }

private:
  /// Null for an access that is not watched.
  History *historyOf(const Operand &operand) const {
    const Buffer *local = operand.buffer;
    if (!local && (op.flags & abi::IsCopy) != 0)
      local = op.operands[own == abi::LoadPipe ? 0 : 1].buffer;
    if (!local || !(local->isManualSync ||
                    (local->isInQueue && (own != abi::ScalarPipe || options.autoSync))))
      return nullptr;
    return operand.buffer ? &operand.buffer->history : &block.globalHistory;
  }

  bool mayConflictOn(size_t pipe, const History &history, const Operand &operand) const {
    return history.mayConflictOn(pipe, finished[pipe], operand.isWritten());
  }

  bool mayConflict(const History &history, const Operand &operand) const {
    bool found = false;
    for (size_t pipe = 0; pipe < abi::AllPipes; ++pipe)
      found |= mayConflictOn(pipe, history, operand);
    return found;
  }

  /// The vendor's compiler sets flags before and after a scalar access, for its whole buffer.
  void waitForBuffer(const Operand &operand) {
    const History *history = historyOf(operand);
    for (abi::Pipe other : {abi::VectorPipe, abi::LoadPipe, abi::StorePipe})
      if (history && mayConflictOn(other, *history, operand))
        pipes.wait(abi::ScalarPipe, pipes.clocks[other]);
  }

  void check(History &history, const Operand &operand) {
    for (abi::Pipe other : {abi::ScalarPipe, abi::VectorPipe, abi::LoadPipe, abi::StorePipe}) {
      if (!mayConflictOn(other, history, operand))
        continue;
      auto matters = [&](const AccessLog::Access &earlier) {
        return !options.followsDeviceIdioms || other != own || own != abi::StorePipe ||
               op.atomicMode == abi::NoAtomic || earlier.atomicMode != op.atomicMode;
      };
      bool isReported = false;
      operand.forEachRun([&](int64_t begin, int64_t end) {
        for (History::Accesses *earlier : {&history.writes, &history.reads}) {
          bool isWrite = earlier == &history.writes;
          if (isReported || earlier->latest[other] <= finished[other] ||
              !(isWrite || operand.isWritten()))
            continue;
          if (auto found = earlier->logs[other].findAfter(finished[other], begin, end, matters)) {
            report(operand, found->first, other, found->second, isWrite);
            isReported = true;
          }
        }
      });
    }
  }

  /// Against copies only, since a reduction has barriers of its own.
  void checkWorkSpace(Operand &work) {
    History *history = historyOf(work);
    if (!history)
      return;
    finished[own] = INT64_MAX;
    work.flags = abi::Writes;
    check(*history, work);
    work.flags = abi::Scratch;
  }

  void record(History &history, const Operand &operand) {
    int64_t forgotten = operand.buffer ? 0 : pipes.forgottenCopies(own);
    operand.forEachRun([&](int64_t begin, int64_t end) {
      history.add(own, begin, end, operand.isWritten(), access, forgotten);
    });
  }

  /// What to write between an earlier access on the pipe `other`, and this one.
  std::string adviceFor(const Operand &operand, abi::Pipe other, int64_t stamp) const {
    if (other == own)
      return join("put lt.pipe_barrier pipe(", abi::kPipeNames[own], ") between the two");
    std::string clause = join("pipes(", abi::kPipeNames[other], ", ", abi::kPipeNames[own], ")");
    const Buffer *buffer = operand.buffer;
    if (!buffer || !buffer->isInQueue || own == abi::ScalarPipe || other == abi::ScalarPipe ||
        stamp <= buffer->stampsWhenTaken[other])
      return join("put lt.set_flag ", clause, " id(N) after it, and lt.wait_flag ", clause,
                  " id(N) before the later op");
    const Owner &queue = block.owners[Tag(operand.tag).owner];
    if (queue.producer == abi::AllPipes || (queue.producer == other && queue.consumer == own))
      return "run lt.enque after it, and lt.deque before the later op";
    return join("its queue orders only ", abi::kPipeNames[queue.producer], " before ",
                abi::kPipeNames[queue.consumer], ": pass the buffer through a queue with ", clause,
                ", or through lt.enque_between ", clause, " and lt.deque");
  }

  [[gnu::noinline]] void report(const Operand &operand, int64_t address, abi::Pipe other,
                                const AccessLog::Access &earlier, bool isWrite) {
    bool isOwnCopyPipe = other == own && own != abi::VectorPipe;
    if (isOwnCopyPipe ? block.launch->warned.contains({op.site, "device"})
                      : options.severityOf("hazard") == Severity::Allowed)
      return;
    int64_t lane = operand.laneAt(address);
    std::string what = join(op.describeAccess(operand, lane), " on pipe ", abi::kPipeNames[own]);
    Note party{earlier.site, join("'", earlier.site.opName(), isWrite ? "' writes" : "' reads",
                                  " it here; ", adviceFor(operand, other, earlier.stamp))};
    if (isOwnCopyPipe)
      block.warn(op.site,
                 what + ", where Atlas A2 may still be running an earlier copy of the same bytes",
                 {party});
    else
      block.report({op.site,
                    "hazard",
                    other == own ? what + ", while an earlier vector op may still be using it"
                                 : join(what, ", while pipe ", abi::kPipeNames[other],
                                        " may still be using it"),
                    {party}},
                   operand, lane);
  }

  WatchedBlock &block;
  const CheckOptions &options;
  Pipes &pipes;
  const WatchedOp &op;
  abi::Pipe own;
  Clock finished;
  AccessLog::Access access;
};

} // namespace

void checkHazards(WatchedBlock &block, const WatchedOp &op) { HazardCheck(block, op).run(); }

} // namespace piton::runtime
