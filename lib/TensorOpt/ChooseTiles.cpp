// Gives each kernel a schedule: a strategy from how it walks memory, and tile sizes from the
// target.
//
//   piton.kernel @k(...)   =>   piton.kernel @k(...)
//                                 attributes {schedule = #piton.schedule<rows, tile = [4, 1024]>}
//
// Schedule.td says what each strategy's sizes mean. The tile of a product that is held in registers
// comes from Codegen/MatrixProduct.cpp, since `lt.matmul` has the same one.

#include "piton/Codegen/Costs.h"
#include "piton/Codegen/MatrixProduct.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/TensorOpt/Passes.h"
#include "piton/TensorOpt/Tiling.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton {
#define GEN_PASS_DEF_CHOOSETILESPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

/// A length near `about` for the pieces of a loop, which divides the loop if it can.
static int64_t pieceOf(const Expr &size, int64_t about) {
  constexpr int64_t kWholeRegisters = 64;
  int64_t length = size.constant().value_or(0);
  if (length > 0 && length <= 2 * about)
    return length;
  for (int64_t piece = about; length > 0 && piece <= 2 * about; piece += kWholeRegisters)
    if (length % piece == 0)
      return piece;
  return about;
}

/// So many rows, but at least one, and no more than there are.
static int64_t rowsOf(const Expr &size, int64_t wanted) {
  return std::max<int64_t>(std::min(wanted, size.constant().value_or(wanted)), 1);
}

/// An input and an output of so many f32 fill the first cache.
static int64_t tileElementsOf(const Target &target) {
  return static_cast<int64_t>(llvm::bit_floor<uint64_t>(target.l1Bytes / 8));
}

namespace {

struct Choice {
  Strategy strategy;
  SmallVector<int64_t, 2> tile, registers;
  StringRef reason;
};

class Chooser {
public:
  Chooser(const LoopNest &nest, const Target &target, bool hasConstantFactor)
      : nest(nest), target(target), hasConstantFactor(hasConstantFactor),
        tileElements(tileElementsOf(target)) {}

  Choice choose() {
    if (nest.product)
      return matmul();
    if (!nest.rows.empty())
      return forReductions();
    constexpr int64_t kFewestLanes = 16;
    if (suits(Strategy::Interleave, nest) && !(outerSize(-2) < kFewestLanes).isTrue())
      return interleave();
    return suits(Strategy::Transpose, nest) ? transpose() : elementwise();
  }

private:
  /// Of an outer loop, counted from the innermost, which is -1. One that is missing has the size 1.
  Expr outerSize(int64_t position) const {
    return -position <= std::ssize(nest.outerLoops)
               ? fixedSizeOf(nest, nest.outerLoops.end()[position])
               : 1;
  }

  //===--- Without reductions ---===//

  Choice elementwise() const {
    int64_t lanes = pieceOf(outerSize(-1), tileElements);
    return {Strategy::Elementwise,
            {rowsOf(outerSize(-2), tileElements / lanes), lanes},
            {},
            "it has no reduction, and a tile fills the first cache"};
  }

  Choice interleave() const {
    int64_t lanes = pieceOf(outerSize(-2), tileElements / 8);
    return {Strategy::Interleave,
            {rowsOf(outerSize(-3), tileElements / interleavedWaysOf(nest) / lanes), lanes},
            {},
            "its last axis is too short to fill a register"};
  }

  Choice transpose() const {
    TransposedLoads transposed = transposedLoadsOf(nest);
    int64_t side = int64_t{1} << llvm::Log2_64(tileElements) / 2;
    int64_t square = INT64_MAX;
    for (Node *load : transposed.loads)
      square =
          std::min(square, squareOfRegisters(target, load->type,
                                             fixedSizeOf(nest, transposed.along), outerSize(-1)));
    return {Strategy::Transpose,
            {side, side},
            {square},
            "a load crosses its innermost loop, and a square tile fills the first cache"};
  }

  //===--- Reductions ---===//

  Choice forReductions() const {
    SmallVector<Sweep, 2> sweeps = sweepsOf(nest);
    if (suits(Strategy::Columns, nest) && gathersLessAcross(nest.rows[sweeps[0].row]))
      return columns(nest.rows[sweeps[0].row]);
    if (suits(Strategy::SplitRows, nest) &&
        (fixedCountOf(nest, nest.outerLoops) < kEnoughRows).isTrue() &&
        !(fixedCountOf(nest, nest.rows[sweeps[0].row]) <= 8 * kRowSumLength).isTrue())
      return splitRows(nest.rows[sweeps[0].row]);
    return rows(sweeps);
  }

  bool gathersLessAcross(const LoopList &row) const {
    auto gathers = [&](Loop lanes) {
      return llvm::count_if(nest.order, [&](Node *node) {
        return node->kind == Node::Load && node->uses[lanes] && !nest.isDense(node, lanes);
      });
    };
    int64_t across = gathers(nest.outerLoops.back()), along = gathers(row.back());
    return across < along ||
           (across == along && nest.reducesColumns && !(outerSize(-1) < 8).isTrue());
  }

  /// A tile has as many rows as fill the first cache. A softmax gets this strategy.
  Choice rows(ArrayRef<Sweep> sweeps) const {
    int64_t sumLength = 1, longest = kShortestRow;
    for (const Sweep &sweep : sweeps) {
      const LoopList &row = nest.rows[sweep.row];
      sumLength = std::max(sumLength, pieceOf(fixedSizeOf(nest, row.back()), kRowSumLength));
      longest = std::max(longest, fixedCountOf(nest, row).constant().value_or(kRowSumLength));
    }
    return {Strategy::Rows,
            {rowsOf(outerSize(-1), tileElements / longest), sumLength},
            {},
            sweeps.size() > 1 ? "each row stays in cache from one sweep to the next"
                              : "it reduces along memory"};
  }

  Choice splitRows(const LoopList &row) const {
    int64_t sumLength =
        row.size() == 1 ? kRowSumLength : pieceOf(fixedSizeOf(nest, row.back()), kRowSumLength);
    return {Strategy::SplitRows,
            {4 * kRowSumLength, sumLength},
            {},
            "its rows are long, and too few for the threads"};
  }

  Choice columns(const LoopList &row) const {
    constexpr int64_t kMostCostToUnroll = 12, kFewLanes = 16, kFewestTasks = 8, kWholeLines = 32;
    // With few lanes, each row would wait for the store of the one before.
    int64_t together = (outerSize(-1) <= kFewLanes).isTrue() ? 16 : 4;
    int64_t lanes = pieceOf(outerSize(-1), tileElements / 4);
    // A costly body gains more from tasks for all threads than from long runs of memory.
    Expr blocks = fixedCountOf(nest, ArrayRef(nest.outerLoops).drop_back()) *
                  ceilDiv(fixedCountOf(nest, row), kColumnSumLength);
    if (nest.cost > kMostCostToUnroll)
      lanes =
          std::min(lanes, roundUp(outerSize(-1) * max(blocks, 1) / kFewestTasks + 1, kWholeLines)
                              .constant()
                              .value_or(lanes));
    return {Strategy::Columns,
            {kColumnSumLength, lanes},
            {nest.cost <= kMostCostToUnroll ? together : 1},
            "it reduces across memory"};
  }

  //===--- Products ---===//

  /// A product that is shallow, or that a slow op follows, spends much of its time on its results.
  /// It takes them in longer rows.
  int64_t panelsPerTask(const Expr &panels, const Expr &allRows, const Expr &depth) const {
    constexpr int64_t kSteps = 512, kMostPanels = 16, kFewestTasks = 8, kFewestRows = 32;
    Expr most = min(min(max(kSteps / max(depth, 1),
                            nest.cost >= kSlowOpCost && target.vectorRegisters < 32 ? 2 : 1),
                        kMostPanels),
                    allRows.isLiteral() ? ceilDiv(allRows, kFewestRows) * panels / kFewestTasks
                                        : kMostPanels);
    return ceilDiv(panels, max(ceilDiv(panels, max(most, 1)), 1)).constant().value_or(1);
  }

  /// The depth of a tile, and its registers, are `ProductTiles`'s.
  Choice matmul() const {
    constexpr int64_t kMostRows = 512;
    const ProductLoops &loops = nest.productLoops;
    Expr batch = fixedCountOf(nest, loops.batch), rows = fixedCountOf(nest, loops.rows),
         columns = fixedSizeOf(nest, loops.columns);
    ProductTiles tiles = ProductTiles::choose(target, nest.product->type, rows, columns);
    int64_t taskColumns =
        tiles.columns * panelsPerTask(ceilDiv(columns, tiles.columns), batch * rows,
                                      fixedCountOf(nest, loops.depth));
    Expr taskRows = roundUp(
        rowsPerTask(rows, batch * ceilDiv(columns, taskColumns), kMostRows, hasConstantFactor),
        tiles.rows);
    return {Strategy::Matmul,
            {taskRows.constant().value_or(kMostRows), taskColumns, tiles.depth},
            {tiles.rows, tiles.columns},
            "the sums fill the registers, and a panel fits in the second cache"};
  }

  const LoopNest &nest;
  const Target &target;
  bool hasConstantFactor;
  int64_t tileElements;
};

struct ChooseTiles : piton::impl::ChooseTilesPassBase<ChooseTiles> {
  using Base::Base;

  void runOnOperation() override {
    auto kernels =
        llvm::filter_to_vector(getOperation().getOps<FusedKernelOp>(),
                               [](FusedKernelOp kernel) { return !kernel.getSchedule(); });
    if (kernels.empty())
      return;
    Target target = Target::of(getOperation());
    DenseMap<StringRef, SmallVector<DispatchOp>> dispatches;
    getOperation().walk(
        [&](DispatchOp dispatch) { dispatches[dispatch.getKernel()].push_back(dispatch); });
    for (FusedKernelOp kernel : kernels) {
      FailureOr<Choice> choice = choose(kernel, dispatches[kernel.getSymName()], target);
      if (failed(choice))
        return signalPassFailure();
      kernel.setScheduleAttr(
          ScheduleAttr::get(&getContext(), choice->strategy, choice->tile, choice->registers));
      if (remarks)
        emitRemark(sourceLine(kernel.getLoc()))
            << "@" << kernel.getSymName() << " gets " << kernel.getScheduleAttr() << ": "
            << choice->reason;
    }
  }

  FailureOr<Choice> choose(FusedKernelOp kernel, ArrayRef<DispatchOp> dispatches,
                           const Target &target) {
    Operation *root = rootOf(kernel);
    if (plain)
      return Choice{Strategy::Plain, {}, {}, "that was asked for"};
    if (isa_and_present<RunningSumOp>(root))
      return Choice{Strategy::Scan, {tileElementsOf(target) / 4}, {}, "it is a scan"};
    if (root && worksInOrder(root))
      return Choice{Strategy::InOrder, {}, {}, "its op takes its elements in an order of its own"};
    Symbols symbols;
    std::unique_ptr<LoopNest> nest = readLoopNest(kernel, symbols);
    if (!nest)
      return failure();
    simplifyLoops(*nest);
    auto hasConstantFactor = [&](DispatchOp dispatch) {
      Value right = dispatch->getOperand(argumentOf(nest->rightFactor()));
      auto maker = right.getDefiningOp<DispatchOp>();
      return maker ? maker.getOnce() : matchPattern(right, m_Constant());
    };
    return Chooser(*nest, target, nest->product && llvm::all_of(dispatches, hasConstantFactor))
        .choose();
  }
};

} // namespace
} // namespace piton::kernel
