// What choosing a schedule and following one both need to know of a loop nest.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Expr.h"
#include "piton/TensorOpt/LoopNest.h"

namespace piton::kernel {

/// A sum starts afresh after so many elements of a row, or rows of a column. These two bound its
/// error, so they are the same on every target.
inline constexpr int64_t kRowSumLength = 4096, kColumnSumLength = 128;
/// With so many rows, every thread has some.
inline constexpr int64_t kEnoughRows = 8;
/// However short it is, a row that is reduced takes about as long as one of this length.
inline constexpr int64_t kShortestRow = 64;

/// Puts the loops of each row in the order of memory, where a reduction allows that, and merges
/// neighbouring loops that all loads and stores walk as one. Every strategy but `plain` starts so.
void simplifyLoops(LoopNest &nest);

/// Loops that a position walks as one.
struct Axis {
  LoopList loops;
  Polynomial size, step;
};
/// As few as can be, and at least one.
SmallVector<Axis> axesOf(const LoopNest &nest, const Polynomial &position, ArrayRef<Loop> loops);

/// The outer loops that may be merged. Those of a product keep its columns apart.
ArrayRef<Loop> mergeableOuterLoops(const LoopNest &nest);
/// The pairs of numbers that must turn out equal for two loops to be walked as one. Nothing if
/// they never can be.
using Conditions = SmallVector<std::pair<Polynomial, Polynomial>, 2>;
std::optional<Conditions> conditionsToMerge(const LoopNest &nest, Loop outer, Loop inner);

/// A literal; or unknown, if the loop has a `?` or may be merged at run time.
Expr fixedSizeOf(const LoopNest &nest, Loop loop);
Expr fixedCountOf(const LoopNest &nest, ArrayRef<Loop> loops);

/// One run along a row: the reductions and the stores that have all that they need by then.
struct Sweep {
  int row, depth;
  SmallVector<Node *> reductions = {};
  SmallVector<const Store *> stores = {};
};
/// In the order in which they run.
SmallVector<Sweep, 2> sweepsOf(const LoopNest &nest);

/// Loads that cross the innermost loop, and take neighbouring elements along another.
struct TransposedLoads {
  Loop along = kNoLoop;
  SmallVector<Node *> loads;
};
/// Of those for which a transpose in registers pays, the first few.
TransposedLoads transposedLoadsOf(const LoopNest &nest);

/// The side of the squares in which a matrix with these sizes, which may be unknown, is transposed.
int64_t squareOfRegisters(const Target &target, Type element, const Expr &rows,
                          const Expr &columns);

/// The size of the innermost loop, if all stores lay out its elements side by side; otherwise 0.
int64_t interleavedWaysOf(const LoopNest &nest);

/// The rows of a product that one task takes: at most about `most`, and fewer if the `panels`
/// alone would give too few tasks. Tasks that need not pack their panels may be smaller.
Expr rowsPerTask(const Expr &rows, const Expr &panels, int64_t most, bool isPacked);

inline bool isUnscheduled(Operation *op) {
  return isa<FusedKernelOp>(op) && !cast<FusedKernelOp>(op).getSchedule();
}
/// Whether a strategy can compute the nest.
bool suits(Strategy strategy, const LoopNest &nest);

} // namespace piton::kernel
