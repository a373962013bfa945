// Lets the host stop a program that runs too long.
//
//   scf.for %i = 0 to %n {        scf.for %i = 0 to %n {
//     ...                    =>     piton.guard %no_stop_request "interrupt" ...
//   }                               ...
//                                 }

#include "IntegerFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/Walks.h"

namespace piton {
#define GEN_PASS_DEF_POLLFORSTOPPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// An innermost loop that an op was lowered to ends within one pass over memory. The while loops
/// that users write have a poll from the start.
static bool mayRunLong(Operation *loop) {
  constexpr uint64_t kShort = 256;
  bool isInnermost = !containsOp(loop, [&](Operation *op) {
    return op != loop && isa<LoopLikeOpInterface, LanesOp, func::CallOp>(op);
  });
  StringRef origin = sourceOpName(loop->getLoc());
  auto counted = dyn_cast<scf::ForOp>(loop);
  if (!counted)
    return !isInnermost;
  std::optional<uint64_t> trips = knownTripCount(counted);
  return !isInnermost ||
         !(origin.starts_with("nd.") || origin.starts_with("lt.") || (trips && *trips <= kShort));
}

namespace {

struct PollForStop : piton::impl::PollForStopPassBase<PollForStop> {
  void runOnOperation() override {
    if (failed(requireGuards(getOperation())))
      return signalPassFailure();
    getOperation().walk([](Operation *op) {
      auto call = dyn_cast<piton::CallOp>(op);
      bool isLoop = isa<scf::ForOp, scf::WhileOp>(op);
      if (isLoop ? !mayRunLong(op) : !call || call.getCallee() != "enter_recursion")
        return;
      Emitter e(op);
      if (isLoop)
        e.setInsertionPointToStart(&op->getRegions().back().front());
      e.pollForStop();
    });
  }
};

} // namespace
