// Splits loops with masks or strides into repeats.
//
//   piton.lanes %c256 period 64 {              scf.for %i = 0 to 4 {
//     piton.read %in[0] strides(%b, %r)   =>     piton.lanes %c64 period 64 one_repeat {
//   }                                              piton.read %in[%i * %r] strides(%b, 0)
//                                              } }
//
// The tiles of tensor programs are another matter: see TensorOpt/ChooseTiles.cpp.

#include "IntegerFacts.h"
#include "piton/Codegen/Passes.h"
#include "piton/Dialect/Piton/IR/Emitter.h"
#include "piton/Dialect/Piton/IR/Stages.h"

#include "mlir/IR/IRMapping.h"

namespace piton {
#define GEN_PASS_DEF_TILELANESPASS
#include "piton/Codegen/Passes.h.inc"
} // namespace piton

using namespace piton;

/// Moves the accesses and the lane numbers of a one-repeat loop on to repeat `repeat`.
static void advanceToRepeat(LanesOp loop, Value repeat) {
  auto period = static_cast<int64_t>(loop.getPeriod());
  for (Operation &op : llvm::make_early_inc_range(loop.getLane().front())) {
    Emitter e(&op);
    if (auto access = dyn_cast<LaneAccess>(op)) {
      bool isDense = access.getStrides().empty();
      Expr stride = isDense ? period * access.getLaneBits() / 8 : e(access.getStrides()[1]);
      access.getOffsetMutable().set(e.value(e(access.getOffset()) + e(repeat) * stride));
      if (!isDense)
        access.getStridesMutable()[1].set(e.value(0));
    } else if (auto index = dyn_cast<LaneIndexOp>(op)) {
      unsigned width = index.getType().getWidth();
      index.replaceAllUsesWith(e.value(e.laneIndex(width) + (e(repeat) * period).toInt(width)));
      index.erase();
    }
  }
}

/// Runs one repeat of `loop`, and combines its results with those so far.
static Exprs emitRepeat(Emitter &e, LanesOp loop, const Expr &repeat, const Expr &count,
                        ArrayRef<Expr> before) {
  Value repeatValue = e.value(repeat), countValue = e.value(count);
  auto tile = LanesOp::create(e, loop.getResultTypes(), countValue, loop.getPeriod(), true,
                              loop.getReductionsAttr());
  IRMapping mapping;
  loop.getLane().cloneInto(&tile.getLane(), mapping);
  advanceToRepeat(tile, repeatValue);

  for (Operation &op : loop.getEachRepeat().getOps()) {
    if (isa<RepeatOp>(op))
      mapping.map(op.getResults(), ValueRange{repeatValue, countValue});
    else if (!isa<YieldOp>(op))
      e.clone(op, mapping);
  }
  Exprs after;
  for (OpResult result : tile.getResults())
    after.push_back(
        e.combine(loop.getCombiner(result.getResultNumber()), before[after.size()], e(result)));
  return after;
}

static void tile(LanesOp loop, bool isWholeRepeats) {
  Emitter e(loop);
  auto period = static_cast<int64_t>(loop.getPeriod());
  Expr count = e(loop.getCount()), repeats = count >> llvm::Log2_64(period);
  Exprs results;
  for (OpResult result : loop.getResults())
    results.push_back(e.identity(loop.getCombiner(result.getResultNumber()), result.getType()));
  results = e.loop(0, repeats, 1, results, [&](const Expr &repeat, ArrayRef<Expr> before) {
    return emitRepeat(e, loop, repeat, period, before);
  });
  Expr rest = isWholeRepeats ? 0 : count & (period - 1);
  results =
      e.branch(rest > 0, [&] { return emitRepeat(e, loop, repeats, rest, results); }, results);
  loop.replaceAllUsesWith(e.values(results));
  loop.erase();
}

static void tileLanes(ModuleOp module) {
  IntegerFacts facts;
  SmallVector<std::pair<LanesOp, bool>> loops;
  module.walk([&](LanesOp loop) {
    if (loop.spansRepeats())
      loops.emplace_back(
          loop, facts.isMultipleOf(loop.getCount(), static_cast<int64_t>(loop.getPeriod())));
  });
  for (auto [loop, isWholeRepeats] : loops)
    tile(loop, isWholeRepeats);
}

namespace {

struct TileLanes : piton::impl::TileLanesPassBase<TileLanes> {
  void runOnOperation() override {
    if (failed(requireGuards(getOperation())))
      return signalPassFailure();
    tileLanes(getOperation());
  }
};

} // namespace
