// Makes several kernels the stages of one.
//
//   %s = piton.dispatch @scores ins(%q, %k)        piton.kernel @joined(%q, %k, %v, %out)
//   %p = piton.dispatch @softmax ins(%s)      =>       {schedule = <chain, tile = [24]>} {
//   %y = piton.dispatch @mix ins(%p, %v)             the same three dispatches
//                                                  }
//                                                  %y = piton.dispatch @joined ins(%q, %k, %v)

#include "KernelTable.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Dialect/Piton/IR/Walks.h"
#include "piton/TensorOpt/Chain.h"
#include "piton/TensorOpt/Passes.h"
#include "piton/TensorOpt/Tiling.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton {
#define GEN_PASS_DEF_JOINKERNELSPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

/// Whether an op comes ahead of all that needs the contents of a tensor.
static bool precedesUsers(Operation *op, Value tensor) {
  return llvm::all_of(tensor.getUsers(), [&](Operation *user) {
    if (isa<TensorReshapeOp>(user))
      return precedesUsers(op, user->getResult(0));
    return op->isBeforeInBlock(op->getBlock()->findAncestorOpInBlock(*user));
  });
}

namespace {

class Joiner {
public:
  Joiner(SymbolTable &table, const Target &target, bool remarks)
      : table(table), target(target), remarks(remarks) {}

  LogicalResult run(func::FuncOp function) {
    SmallVector<DispatchOp> dispatches = opsIn<DispatchOp>(function);
    for (DispatchOp dispatch : dispatches)
      if (Stage *first = stageOf(dispatch))
        findChain(first);
    for (DispatchOp dispatch : dispatches)
      if (Stage *first = stageOf(dispatch); first && first->strategy() == Strategy::Matmul)
        findProductsOfOneFactor(first);
    return failure(hasError);
  }

  Symbols symbols;
  std::vector<Group> groups;

private:
  /// Null unless it is a dispatch that is free to move, and is in no group yet.
  Stage *stageOf(Operation *op) {
    auto dispatch = dyn_cast<DispatchOp>(op);
    if (!dispatch || dispatch.getOnce() || dispatch.isOnBuffers() || taken.contains(op) ||
        !llvm::all_of(dispatch.getOutputs(),
                      [](Value output) { return output.getDefiningOp<tensor::EmptyOp>(); }))
      return nullptr;
    auto [known, isNew] = stages.try_emplace(op);
    if (isNew &&
        !isa_and_present<DispatchOp>(rootOf(table.lookup<FusedKernelOp>(dispatch.getKernel())))) {
      known->second = Stage::of(dispatch, table, symbols);
      hasError |= !known->second;
      // A schedule may have been edited. `--piton-tile-kernels` refuses one that does not suit.
      if (Stage *stage = known->second.get();
          stage && stage->strategy() == Strategy::Matmul && !(stage->nest && stage->nest->product))
        known->second = nullptr;
    }
    return known->second.get();
  }

  Stage *readerOf(Stage *stage) {
    Value result = stage->dispatch.getResult(0);
    Operation *user = result.hasOneUse() ? *result.user_begin() : nullptr;
    return user && user->getBlock() == result.getParentBlock() ? stageOf(user) : nullptr;
  }

  void join(ArrayRef<Stage *> joined, Strategy strategy, ArrayRef<int64_t> tile, StringRef reason) {
    Group &group = groups.emplace_back();
    DispatchOp last = joined.back()->dispatch;
    group.schedule = ScheduleAttr::get(last.getContext(), strategy, tile, {});
    for (Stage *stage : llvm::reverse(joined)) {
      taken.insert(group.ops.emplace_back(stage->dispatch));
      if (strategy == Strategy::Together || stage == joined.back())
        llvm::append_range(group.stored, stage->dispatch.getResults());
      for (Value input : stage->dispatch.getInputs())
        group.loaded.insert(originOf(input));
    }
    if (remarks)
      emitRemark(sourceLine(last.getLoc()))
          << joined.size() << " kernels from line "
          << sourceLine(joined[0]->dispatch.getLoc()).getLine() << " on become one: " << reason;
  }

  //===--- Chains ---===//

  void findChain(Stage *first) {
    bool isProduct = first->strategy() == Strategy::Matmul;
    Stage *second = isProduct || !first->nest ? readerOf(first) : nullptr;
    if (!second || second->strategy() == Strategy::Matmul)
      return;
    if (!isProduct)
      return chainToReader(first, second);
    if (Stage *third = second->strategy() == Strategy::Rows ? readerOf(second) : nullptr;
        third && third->strategy() == Strategy::Matmul)
      chainAttention({first, second, third});
  }

  double bytesPerRow(Stage *first) {
    Value result = first->dispatch.getResult(0);
    return symbols.estimate(symbols.countOf(result)) /
           std::max(symbols.estimate(first->slabs()->all), 1.0) *
           static_cast<double>(bytesOf(getElementTypeOrSelf(result)));
  }

  /// Every few rows read both right factors whole, so those must be shallow enough to stay in
  /// cache.
  void chainAttention(ArrayRef<Stage *> chain) {
    constexpr int64_t kMostDepth = 256, kFewestRows = 24, kMostRows = 96;
    const LoopNest &scores = *chain[0]->nest, &mix = *chain[2]->nest;
    auto isShallow = [](const Polynomial &size) {
      return size.constant().value_or(0) <= kMostDepth;
    };
    if (!isShallow(scores.countOf(setOf(scores.productLoops.depth))) ||
        !isShallow(mix.sizes[mix.productLoops.columns]) || !formsChain(chain))
      return;
    // The scores and their softmax fill half of the second cache.
    auto fitting = static_cast<int64_t>(static_cast<double>(target.l2Bytes) / 4 /
                                        std::max(bytesPerRow(chain[0]), 1.0));
    int64_t rows = std::clamp(fitting, kFewestRows, kMostRows);
    std::optional<int64_t> ofMatrix = chain[0]->slabs()->ofMatrix.constant();
    if (std::optional<int64_t> matrices =
            scores.countOf(setOf(scores.productLoops.batch)).constant();
        ofMatrix && matrices)
      rows = *rowsPerTask(*ofMatrix, *matrices, rows, /*isPacked=*/true).constant();
    rows = llvm::alignTo(rows, chain[0]->kernel.getScheduleAttr().getRegisters()[0]);
    join(chain, Strategy::Chain, rows, "a few rows of the scores at a time stay in cache");
  }

  void chainToReader(Stage *first, Stage *reader) {
    if (!formsChain({first, reader}))
      return;
    // A fault must not move past an effect.
    for (Operation *op = first->dispatch; mayFault(first->kernel) && op != reader->dispatch;
         op = op->getNextNode())
      if (!isMemoryEffectFree(op))
        return;
    double rows = symbols.estimate(first->slabs()->all), bytes = std::max(bytesPerRow(first), 1.0);
    auto cache = static_cast<double>(target.l2Bytes);
    if (rows >= kEnoughRows && bytes <= cache / 2 && rows * bytes > cache / 2)
      join({first, reader}, Strategy::Chain,
           std::max<int64_t>(static_cast<int64_t>(static_cast<double>(target.l1Bytes) / 2 / bytes),
                             1),
           "a few rows at a time stay in cache until they are read");
  }

  //===--- Products that share an input ---===//

  void findProductsOfOneFactor(Stage *first) {
    constexpr size_t kMostProducts = 4, kMostUsers = 16;
    auto leftOf = [](Stage *product) { return product->operandOf(product->nest->leftFactor()); };
    Value left = leftOf(first);
    if (left.hasNUsesOrMore(kMostUsers))
      return;
    SmallVector<Stage *> later;
    for (Operation *user : SetVector<Operation *>(llvm::from_range, left.getUsers()))
      if (user->getBlock() == first->dispatch->getBlock() && first->dispatch->isBeforeInBlock(user))
        if (Stage *stage = stageOf(user);
            stage && stage->strategy() == Strategy::Matmul && leftOf(stage) == left)
          later.push_back(stage);
    llvm::sort(later, [](Stage *a, Stage *b) { return a->dispatch->isBeforeInBlock(b->dispatch); });
    SmallVector<Stage *> products = {first};
    for (Stage *next : later) {
      auto canWait = [&](Stage *earlier) {
        return llvm::all_of(earlier->dispatch.getResults(),
                            [&](Value result) { return precedesUsers(next->dispatch, result); });
      };
      if (products.size() < kMostProducts && llvm::all_of(products, canWait))
        products.push_back(next);
    }
    if (products.size() > 1)
      join(products, Strategy::Together, {}, "they are products with the same left factor");
  }

  SymbolTable &table;
  const Target &target;
  bool remarks, hasError = false;
  DenseMap<Operation *, std::unique_ptr<Stage>> stages;
  DenseSet<Operation *> taken;
};

struct JoinKernels : piton::impl::JoinKernelsPassBase<JoinKernels> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (module.getOps<FusedKernelOp>().empty())
      return;
    if (failed(requireEarlierPass(module, "piton-choose-tiles", isUnscheduled)))
      return signalPassFailure();
    KernelTable kernels(module, "joined_");
    Target target = Target::of(module);
    for (func::FuncOp function : llvm::to_vector(module.getOps<func::FuncOp>())) {
      Joiner joiner(kernels.table, target, remarks);
      if (failed(joiner.run(function)))
        return signalPassFailure();
      if (!joiner.groups.empty())
        kernels.replaceByDispatches(function, joiner.groups, joiner.symbols);
    }
  }
};

} // namespace
} // namespace piton::kernel
