// What choosing a schedule and following one both need to know of a loop nest.

#include "piton/TensorOpt/Tiling.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"

namespace piton::kernel {

//===--- Merging loops ---===//

ArrayRef<Loop> mergeableOuterLoops(const LoopNest &nest) {
  return ArrayRef(nest.outerLoops).drop_back(nest.product ? 1 : 0);
}

std::optional<Conditions> conditionsToMerge(const LoopNest &nest, Loop outer, Loop inner) {
  Conditions conditions;
  auto allows = [&](const Polynomial &position) {
    Polynomial step = position.stepOf(outer), span = position.stepOf(inner) * nest.sizes[inner];
    if (step == span)
      return true;
    conditions.emplace_back(step, span);
    return step != 0 && span != 0 && !(step.constant() && span.constant());
  };
  if (llvm::all_of(nest.order, [&](Node *node) { return allows(node->position); }) &&
      llvm::all_of(nest.stores, [&](const Store &store) { return allows(store.position); }))
    return conditions;
  return std::nullopt;
}

static void mergeInto(LoopNest &nest, Loop inner, Loop outer) {
  auto drop = [&](Polynomial &position) {
    position = position + position.stepOf(outer) * -1 * Polynomial::loop(outer);
  };
  for (Node *node : nest.order) {
    drop(node->position);
    node->uses.reset(outer);
  }
  for (Store &store : nest.stores)
    drop(store.position);
  nest.sizes[inner] = nest.sizes[inner] * std::exchange(nest.sizes[outer], 1);
  llvm::erase(nest.resultLoops, outer);
  llvm::erase(nest.outerLoops, outer);
  for (LoopList &row : nest.rows)
    llvm::erase(row, outer);
}

static void mergeLoops(LoopNest &nest, const LoopList &loops) {
  Loop inner = kNoLoop;
  for (Loop loop : llvm::reverse(loops)) {
    std::optional<Conditions> conditions =
        inner == kNoLoop ? std::nullopt : conditionsToMerge(nest, loop, inner);
    if (conditions && conditions->empty())
      mergeInto(nest, inner, loop);
    else
      inner = loop;
  }
}

SmallVector<Axis> axesOf(const LoopNest &nest, const Polynomial &position, ArrayRef<Loop> loops) {
  SmallVector<Axis> axes;
  for (Loop loop : loops) {
    Polynomial step = position.stepOf(loop);
    if (axes.empty() || axes.back().step != step * nest.sizes[loop])
      axes.push_back({{}, 1, 0});
    axes.back().loops.push_back(loop);
    axes.back().size = axes.back().size * nest.sizes[loop];
    axes.back().step = step;
  }
  if (axes.empty())
    axes.push_back({{}, 1, 0});
  return axes;
}

/// A tile runs along one axis of the left factor at a time, so the longest comes last.
static void orderDepth(LoopNest &nest) {
  const Polynomial &left = nest.leftFactor()->position;
  LoopList &depth = nest.productLoops.depth;
  auto estimate = [&](const Polynomial &number) { return nest.symbols.estimate(number); };
  llvm::stable_sort(
      depth, [&](Loop a, Loop b) { return estimate(left.stepOf(a)) > estimate(left.stepOf(b)); });
  SmallVector<Axis> axes = axesOf(nest, left, depth);
  llvm::stable_sort(
      axes, [&](const Axis &a, const Axis &b) { return estimate(a.size) < estimate(b.size); });
  depth.clear();
  for (const Axis &axis : axes)
    depth.append(axis.loops);
}

void simplifyLoops(LoopNest &nest) {
  if (nest.product)
    orderDepth(nest);
  for (LoopList &row : nest.rows) {
    auto isOnRow = [&](const Store &store) { return (store.position.loops() & setOf(row)).any(); };
    auto denseLoads = [&](Loop loop) {
      return llvm::count_if(nest.order, [&](Node *node) { return nest.isDense(node, loop); });
    };
    if (llvm::none_of(nest.stores, isOnRow))
      llvm::stable_sort(row, [&](Loop a, Loop b) { return denseLoads(a) < denseLoads(b); });
    mergeLoops(nest, LoopList(row));
  }
  mergeLoops(nest, LoopList(mergeableOuterLoops(nest)));
}

Expr fixedSizeOf(const LoopNest &nest, Loop loop) {
  int row = nest.rowOf(setOf(loop));
  ArrayRef<Loop> loops = row < 0 ? mergeableOuterLoops(nest) : nest.rows[row];
  for (auto [outer, inner] : llvm::zip(loops, loops.drop_front(loops.empty() ? 0 : 1)))
    if ((outer == loop || inner == loop) && conditionsToMerge(nest, outer, inner))
      return {};
  std::optional<int64_t> size = nest.sizes[loop].constant();
  return size ? Expr(*size) : Expr();
}

Expr fixedCountOf(const LoopNest &nest, ArrayRef<Loop> loops) {
  Expr count = 1;
  for (Loop loop : loops)
    count = count * fixedSizeOf(nest, loop);
  return count;
}

//===--- The forms of a nest ---===//

SmallVector<Sweep, 2> sweepsOf(const LoopNest &nest) {
  SmallVector<Sweep, 2> sweeps;
  auto sweepFor = [&](int row, int depth) -> Sweep & {
    auto *found = llvm::find_if(
        sweeps, [&](const Sweep &sweep) { return sweep.row == row && sweep.depth == depth; });
    return found != sweeps.end() ? *found : sweeps.emplace_back(Sweep{row, depth});
  };
  for (Node *node : nest.order)
    if (node->kind == Node::Reduce)
      sweepFor(node->row, node->depth - 1).reductions.push_back(node);
  for (const Store &store : nest.stores)
    if (int row = nest.rowOf(store.position.loops()); row >= 0)
      sweepFor(row, store.value->depth).stores.push_back(&store);
  llvm::stable_sort(sweeps, [](const Sweep &a, const Sweep &b) { return a.depth < b.depth; });
  return sweeps;
}

TransposedLoads transposedLoadsOf(const LoopNest &nest) {
  constexpr int64_t kLeastSide = 5;
  constexpr size_t kMostLoads = 4;
  auto isShort = [&](Loop loop) { return (fixedSizeOf(nest, loop) < kLeastSide).isTrue(); };
  if (nest.outerLoops.empty() || isShort(nest.outerLoops.back()))
    return {};
  Loop lanes = nest.outerLoops.back();
  for (Loop along : llvm::reverse(ArrayRef(nest.outerLoops).drop_back())) {
    auto loads = llvm::filter_to_vector(nest.order, [&](Node *node) {
      return node->kind == Node::Load && node->operands.empty() && !node->mask &&
             node->uses[lanes] && !nest.isDense(node, lanes) && node->position.stepOf(along) == 1;
    });
    if (!loads.empty() && !isShort(along))
      return {along, SmallVector<Node *>(ArrayRef(loads).take_front(kMostLoads))};
  }
  return {};
}

int64_t squareOfRegisters(const Target &target, Type element, const Expr &rows,
                          const Expr &columns) {
  int64_t side =
      std::min({target.lanesOf(bytesOf(element)), target.vectorRegisters / 2,
                rows.constant().value_or(INT64_MAX), columns.constant().value_or(INT64_MAX)});
  return static_cast<int64_t>(llvm::bit_floor<uint64_t>(std::max<int64_t>(side, 1)));
}

int64_t interleavedWaysOf(const LoopNest &nest) {
  constexpr int64_t kMostWays = 4;
  if (nest.outerLoops.size() < 2)
    return 0;
  Loop last = nest.outerLoops.back(), lanes = nest.outerLoops.end()[-2];
  int64_t ways = fixedSizeOf(nest, last).constant().value_or(0);
  auto isWoven = [&](const Store &store) {
    return !store.adds && store.position.stepOf(last) == 1 && store.position.stepOf(lanes) == ways;
  };
  return ways >= 2 && ways <= kMostWays && llvm::all_of(nest.stores, isWoven) ? ways : 0;
}

Expr rowsPerTask(const Expr &rows, const Expr &panels, int64_t most, bool isPacked) {
  int64_t fewestRows = isPacked ? 12 : 32, fewestTasks = isPacked ? 32 : 8;
  Expr blocks =
      max(ceilDiv(rows, most), min(ceilDiv(fewestTasks, max(panels, 1)), rows / fewestRows));
  return max(ceilDiv(rows, max(blocks, 1)), 1);
}

bool suits(Strategy strategy, const LoopNest &nest) {
  bool isElementwise = !nest.product && nest.rows.empty(), hasOneSweep = sweepsOf(nest).size() == 1;
  switch (strategy) {
  case Strategy::Plain:
    return true;
  case Strategy::Elementwise:
    return isElementwise;
  case Strategy::Transpose:
    return isElementwise && !transposedLoadsOf(nest).loads.empty();
  case Strategy::Interleave:
    return isElementwise && interleavedWaysOf(nest) != 0;
  case Strategy::Rows:
    return !nest.rows.empty();
  case Strategy::SplitRows:
    return hasOneSweep && fixedCountOf(nest, nest.outerLoops).isLiteral();
  case Strategy::Columns:
    return hasOneSweep && !nest.outerLoops.empty();
  case Strategy::Matmul:
    return nest.product != nullptr;
  default:
    return false;
  }
}

} // namespace piton::kernel
