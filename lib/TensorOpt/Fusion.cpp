// Decides, from the last op of a block to the first, which ops are computed where they are read.

#include "Fusion.h"
#include "Generics.h"
#include "NestBuilder.h"
#include "piton/Codegen/Costs.h"
#include "piton/TensorOpt/Tiling.h"

namespace piton::kernel {

/// For one element. A longer kernel runs out of registers, and compiles slowly.
static constexpr int64_t kMostKernelCost = 400;
/// An op is computed more than once if that costs no more than this, with its loads.
static constexpr int64_t kMostRepeatedCost = 9;
/// A load that may be broadcast keeps a mask and a value in registers. With more of them, LLVM's
/// time grows as their square.
static constexpr int64_t kMostOpenBroadcasts = 16;

/// Calls `visit` on the origin of each tensor whose contents an op, or one in it, may use.
static void forEachInput(Operation *root, function_ref<void(Value)> visit) {
  root->walk([&](Operation *op) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    for (OpOperand &operand : op->getOpOperands())
      if (isa<TensorType>(operand.get().getType()) &&
          (!structured || !structured.isDpsInit(&operand) || worksInOrder(op)))
        visit(originOf(operand.get()));
  });
}

namespace {

/// A kernel while its ops are chosen.
struct Draft {
  Draft(Operation *root, Symbols &symbols, NestBuilder::Listener listener)
      : root(root), builder(symbols, std::move(listener)) {}
  LoopNest &nest() const { return *builder.nest; }

  Operation *root;
  NestBuilder builder;
  Group group;
};

class Fuser {
public:
  Fuser(Block &block, Symbols &symbols, const Constants &constants, FusionOptions options)
      : block(block), symbols(symbols), constants(constants), options(options) {}

  FailureOr<std::vector<Group>> run() {
    for (Operation &op : block) {
      int64_t position = positions.size();
      positions[&op] = position;
      if (failed(read(&op)))
        return failure();
    }
    for (Operation &op : llvm::reverse(block))
      visit(&op);
    emitRemarks();
    std::vector<Group> groups;
    for (Draft &draft : llvm::reverse(drafts))
      groups.push_back(finish(draft));
    return groups;
  }

private:
  //===--- From first to last: what each op costs ---===//

  LogicalResult read(Operation *op) {
    if (auto reshape = dyn_cast<TensorReshapeOp>(op))
      costsToRepeat[reshape] = costToRepeat(reshape.getInput());
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (!structured || worksInOrder(op))
      return success();
    FailureOr<LinalgReader> reader = LinalgReader::of(structured, symbols);
    if (failed(reader))
      return failure();
    if (reader->kind == LinalgReader::View ||
        (reader->kind == LinalgReader::Map && !isKept(reader->result())))
      costsToRepeat[reader->result()] = costWithInputs(*reader);
    readers.try_emplace(op, std::move(*reader));
    return success();
  }

  /// What it takes to compute one element again, from what is in memory.
  int64_t costToRepeat(Value tensor) const { return costsToRepeat.lookup_or(tensor, kMemoryCost); }

  int64_t costWithInputs(const LinalgReader &op) {
    int64_t cost = op.cost;
    DenseSet<Value> seen;
    forEachInput(op.result().getDefiningOp(), [&](Value input) {
      // What is broadcast stays in cache.
      bool isBroadcast =
          op.kind == LinalgReader::View && estimatedCount(input) * 4 < estimatedCount(op.result());
      if (seen.insert(input).second && !isBroadcast)
        cost += costToRepeat(input);
    });
    return std::min(cost, kMostKernelCost);
  }

  double estimatedCount(Value tensor) { return symbols.estimate(symbols.countOf(tensor)); }

  //===--- From last to first: where each op goes ---===//

  void visit(Operation *op) {
    if (auto reshape = dyn_cast<TensorReshapeOp>(op)) {
      for (Draft *draft : draftsThatRead.lookup(reshape)) {
        draft->builder.seeThrough(reshape);
        draft->group.ops.push_back(op);
      }
    } else if (auto reader = readers.find(op); reader != readers.end()) {
      place(reader->second);
    } else if (isUpdate(op)) {
      startDraft(op).builder.startUpdate(op);
      need(originOf(op->getOperand(1)), op);
    } else {
      if (worksInOrder(op))
        startDraft(op);
      forEachInput(op, [&](Value input) { need(input, op); });
    }
  }

  void need(Value tensor, Operation *user) {
    int64_t &first = firstNeeds.try_emplace(tensor, INT64_MAX).first->second;
    first = std::min(first, positions.at(user));
  }

  Draft &startDraft(Operation *root) {
    auto listener = [this, number = drafts.size()](Value tensor, bool isGathered) {
      if (isGathered)
        need(tensor, drafts[number].root);
      else
        draftsThatRead[tensor].insert(&drafts[number]);
    };
    Draft &draft = drafts.emplace_back(root, symbols, listener);
    draft.group.runsOnce = isKept(root->getResult(0));
    add(root, draft);
    return draft;
  }

  void add(Operation *op, Draft &draft) {
    draft.group.ops.push_back(op);
    if (options.remarks && !options.plain && readers.contains(op))
      fusedInto.insert({namedLocation(op), draft.root});
  }

  void place(const LinalgReader &op) {
    Value result = op.result();
    Operation *maker = result.getDefiningOp();
    SmallVector<Draft *> waiting(draftsThatRead.lookup(result).getArrayRef());
    auto fitsAllReads = [&](Draft *draft) {
      return !options.plain && llvm::all_of(draft->builder.readsOf(result), [&](Node *read) {
        return draft->builder.canCompute(op, *read) && pays(op, *draft, *read) &&
               !isBetterKept(op, *draft, *read);
      });
    };
    // A view costs nothing, so each kernel that can takes it. Any other op goes into all or none.
    bool fitsAll = llvm::all_of(waiting, fitsAllReads);
    if (op.kind == LinalgReader::View ||
        (fitsAll && !firstNeeds.contains(result) && isWorthRepeating(op, waiting)))
      llvm::erase_if(waiting, [&](Draft *draft) {
        if (op.kind == LinalgReader::View && !fitsAllReads(draft))
          return false;
        add(maker, *draft);
        for (Node *read : draft->builder.readsOf(result))
          draft->builder.compute(op, *read);
        return true;
      });
    if ((waiting.empty() && !firstNeeds.contains(result)) ||
        (!options.plain && storeInLaterKernel(op, waiting)))
      return;

    Draft &own = startDraft(maker);
    own.builder.start(op);
    siblings.push_back(&own);
    StringRef unfit = fitsAll ? "fused, it would be computed more than once"
                              : "its loops do not fit into those that read it";
    StringRef needed = llvm::any_of(result.getUsers(), llvm::IsaPred<func::ReturnOp>)
                           ? "its function returns it"
                           : "a later op needs all of it in memory";
    reasons[namedLocation(maker)] = isKept(result)
                                        ? "it depends on constants alone, so it runs once"
                                        : (firstNeeds.contains(result) ? needed : unfit);
  }

  /// Has a kernel that runs before all other users store the op's elements on its way.
  bool storeInLaterKernel(const LinalgReader &op, ArrayRef<Draft *> waiting) {
    Value result = op.result();
    auto tryHost = [&](Draft *host) {
      int64_t position = positions.at(host->root);
      bool isFirst =
          position < firstNeeds.lookup_or(result, INT64_MAX) &&
          llvm::all_of(
              waiting, [&](Draft *other) { return positions.at(other->root) >= position; });
      Node *read = isFirst && host->group.runsOnce == isKept(result)
                       ? host->builder.placeToStore(op)
                       : nullptr;
      if (!read || !pays(op, *host, *read) ||
          (llvm::is_contained(waiting, host) && !storesQuickly(host->nest(), *read)))
        return false;
      add(result.getDefiningOp(), *host);
      host->builder.store(op, *read);
      return true;
    };
    if (llvm::any_of(waiting, tryHost))
      return true;
    // Failing that, one that reads the same tensors, so that they are read once.
    constexpr size_t kMostSiblings = 4;
    constexpr int kDepth = 4;
    return llvm::any_of(llvm::reverse(ArrayRef(siblings).take_back(kMostSiblings)),
                        [&](Draft *sibling) {
                          return sibling->builder.readsOf(result).empty() &&
                                 sharesInput(*sibling, result, kDepth) && tryHost(sibling);
                        });
  }

  bool sharesInput(const Draft &draft, Value tensor, int depth) {
    Operation *maker = tensor.getDefiningOp();
    if (depth == 0 || !readers.contains(maker))
      return false;
    bool shares = false;
    forEachInput(maker, [&](Value input) {
      shares =
          shares || !draft.builder.readsOf(input).empty() || sharesInput(draft, input, depth - 1);
    });
    return shares;
  }

  //===--- What pays ---===//

  bool isKept(Value tensor) const { return !options.plain && constants.isWorthKeeping(tensor); }

  /// A view of a constant is free, unless it is a transpose and its reader has no choice of order.
  bool isBetterKept(const LinalgReader &op, const Draft &draft, const Node &read) const {
    if (draft.group.runsOnce || !isKept(op.result()))
      return false;
    auto isReduction = [&](Operation *user) {
      auto reader = readers.find(user);
      return reader == readers.end() || reader->second.kind == LinalgReader::Reduction;
    };
    bool choosesOrder =
        read.isFactor || (read.isReduced && llvm::all_of(op.result().getUsers(), isReduction));
    return op.kind != LinalgReader::View ||
           (isTranspose(op.result().getDefiningOp()) && !choosesOrder);
  }

  bool pays(const LinalgReader &op, const Draft &draft, const Node &read) {
    if (op.kind == LinalgReader::View || op.kind == LinalgReader::Product)
      return true;
    if (draft.nest().cost + op.cost > kMostKernelCost ||
        countOpenBroadcasts(draft.nest()) >= kMostOpenBroadcasts)
      return false;
    return op.kind == LinalgReader::Map || reductionPays(op, draft, read);
  }

  /// The reads that step along a `?` only if it is not 1.
  int64_t countOpenBroadcasts(const LoopNest &nest) const {
    return llvm::count_if(nest.nodes, [&](const Node &node) {
      return node.kind == Node::Read &&
             llvm::any_of(node.index, [&](const Polynomial &one) { return symbols.hasFlag(one); });
    });
  }

  bool reductionPays(const LinalgReader &op, const Draft &draft, const Node &read) {
    const LoopNest &nest = draft.nest();
    Polynomial reduced = productOf(op.reducedSizes);
    double rows = symbols.estimate(nest.countOf(loopsOf(read.index)));
    if (rows > estimatedCount(op.result()))
      return false;
    if (!draft.builder.needsAnotherSweep(read) && !nest.hasSeveralSweeps)
      return nest.rows.empty() || (nest.countOf(setOf(nest.rows[0])) == reduced &&
                                   nest.reducesColumns != op.reducesLastAxis);
    // Several sweeps of a row pay if it stays in cache, or if there are rows for all threads.
    double length = std::max(symbols.estimate(reduced),
                             symbols.estimate(nest.countOf(setOf(nest.resultLoops))) / rows);
    bool staysInCache = reduced.constant() && length <= static_cast<double>(options.cachedElements);
    return op.reducesLastAxis && !nest.reducesColumns && (rows >= kEnoughRows || staysInCache);
  }

  /// Whether computing it at every read does no more work than computing it once, or little.
  bool isWorthRepeating(const LinalgReader &op, ArrayRef<Draft *> drafts) {
    constexpr int64_t kMostRepeats = 4;
    double count = estimatedCount(op.result()), work = 0;
    int64_t reads = 0;
    for (Draft *draft : drafts) {
      for (Node *read : draft->builder.readsOf(op.result())) {
        work += timesComputed(draft->nest(), *read).value_or(count);
        ++reads;
      }
    }
    if (op.kind > LinalgReader::Map)
      return reads <= 1;
    return work <= count ||
           (costToRepeat(op.result()) <= kMostRepeatedCost && reads <= kMostRepeats);
  }

  /// Nothing for a read that does not change along the innermost loop, and so is hoisted from it.
  std::optional<double> timesComputed(const LoopNest &nest, const Node &read) const {
    LoopSet used = loopsOf(read.index);
    int row = nest.rowOf(used);
    if (row < 0 && (nest.resultLoops.empty() || !used[nest.resultLoops.back()]))
      return std::nullopt;
    return symbols.estimate(
        nest.countOf(setOf(nest.outerLoops) | (row < 0 ? LoopSet() : setOf(nest.rows[row]))));
  }

  /// Whether a store at this read would write neighbouring elements in its innermost loop.
  bool storesQuickly(const LoopNest &nest, const Node &read) const {
    Polynomial position = nest.positionOfRead(read);
    LoopSet used = position.loops();
    int row = nest.rowOf(used);
    LoopList loops = llvm::filter_to_vector<4>(row < 0 ? nest.outerLoops : nest.rows[row],
                                               [&](Loop loop) { return used[loop]; });
    // A store for each row pays only beside a reduction, which then runs once for each row too.
    bool isRowWise = row < 0 && used != setOf(nest.resultLoops);
    if (isRowWise && (nest.reducesColumns || symbols.estimate(nest.countOf(used)) < kEnoughRows))
      return false;
    return loops.empty() || position.stepOf(loops.back()) == 1 || nest.reducesColumns;
  }

  //===--- The outcome ---===//

  Group finish(Draft &draft) {
    Group group = std::move(draft.group);
    if (worksInOrder(draft.root)) {
      for (OpResult result : draft.root->getResults())
        if (result.getResultNumber() == 0 || !result.use_empty() || destinationOf(result))
          group.stored.push_back(result);
      forEachInput(draft.root, [&](Value input) { group.loaded.insert(input); });
      return group;
    }
    draft.nest().finish();
    for (const Store &store : draft.nest().stores)
      group.stored.push_back(store.tensor);
    for (Node *node : draft.nest().order)
      if (node->kind == Node::Load)
        group.loaded.insert(node->source);
    for (Operation *op : group.ops)
      op->walk([&](tensor::ExtractOp extract) {
        if (readers.at(op).isGather(extract))
          group.gathers.insert(extract);
      });
    return group;
  }

  /// A source op may have become several. It counts as fused only if none is a kernel's root.
  void emitRemarks() {
    for (auto [location, root] : llvm::reverse(fusedInto))
      if (auto reason = reasons.find(location); reason == reasons.end())
        emitRemark(sourceLine(location))
            << "'" << sourceOpName(location) << "' is fused into the kernel of line "
            << sourceLine(root->getLoc()).getLine();
      else if (StringRef why = std::exchange(reason->second, ""); !why.empty())
        emitRemark(sourceLine(location))
            << "'" << sourceOpName(location) << "' ends a kernel: " << why;
  }

  Block &block;
  Symbols &symbols;
  const Constants &constants;
  FusionOptions options;
  DenseMap<Operation *, int64_t> positions;
  DenseMap<Operation *, LinalgReader> readers;
  DenseMap<Value, int64_t> costsToRepeat;

  std::deque<Draft> drafts;
  /// Those whose root is a `linalg` op, beside which another may run.
  SmallVector<Draft *> siblings;
  DenseMap<Value, llvm::SmallSetVector<Draft *, 2>> draftsThatRead;
  /// The position of the first op that needs a tensor in memory.
  DenseMap<Value, int64_t> firstNeeds;

  /// For remarks: where each source op went, and why one ends a kernel.
  SetVector<std::pair<Location, Operation *>> fusedInto;
  DenseMap<Location, StringRef> reasons;
};

} // namespace

FailureOr<std::vector<Group>> findGroups(Block &block, Symbols &symbols, const Constants &constants,
                                         FusionOptions options) {
  return Fuser(block, symbols, constants, options).run();
}

} // namespace piton::kernel
