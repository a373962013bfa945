// Lifts branches to `scf` ops, and lets buffers outlive the branch that makes them if they must.

#include "Translator.h"
#include "piton/Dialect/LT/IR/ControlOps.h"
#include "piton/Dialect/LT/IR/MemoryOps.h"

#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/FoldUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace piton;

namespace {

struct Lifting : ControlFlowToSCFTransformation {
  explicit Lifting(function_ref<Value(Type)> placeholder) : placeholder(placeholder) {}

  Value getUndefValue(Location, OpBuilder &, Type type) override { return placeholder(type); }

  /// What follows an endless loop.
  FailureOr<Operation *> createUnreachableTerminator(Location location, OpBuilder &builder,
                                                     Region &) override {
    return func::ReturnOp::create(builder, location).getOperation();
  }

  function_ref<Value(Type)> placeholder;
};

} // namespace

static void tidy(func::FuncOp function) {
  // A queue that a branch passes on, even to nothing, is not resolved.
  RewritePatternSet offered(function.getContext()), patterns(function.getContext());
  scf::IfOp::getCanonicalizationPatterns(offered, function.getContext());
  for (std::unique_ptr<RewritePattern> &pattern : offered.getNativePatterns())
    if (pattern->getDebugName().contains("DeadRegionBranchOpSuccessorInputs"))
      patterns.add(std::move(pattern));
  SmallVector<Operation *> branches;
  function.walk([&](scf::IfOp branch) { branches.push_back(branch); });
  std::ignore =
      applyOpPatternsGreedily(branches, std::move(patterns),
                              GreedyRewriteConfig()
                                  .setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
                                  .enableFolding(false));
  OperationFolder folder(function.getContext());
  function.walk([&](arith::ConstantOp constant) { folder.insertKnownConstant(constant); });
  IRRewriter rewriter(function);
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    // What has no size is a placeholder.
    bool isSpare = isa<lt::AllocOp, lt::QueueOp>(op) && op->use_empty() &&
                   isZeroInteger(lt::clauseArguments(cast<lt::KernelOp>(op), "size")[0]);
    if (isSpare || isOpTriviallyDead(op))
      op->erase();
  });
  // The end of the kernel does all that its pipe's destructor does.
  while (auto reset = dyn_cast_if_present<lt::ResetPipeOp>(function.front().back().getPrevNode()))
    reset.erase();
}

/// No number that follows an owner's size is a run-time one.
static void setSize(lt::KernelOp owner, Value size) {
  Builder builder(owner);
  SmallVector<Value> numbers(owner->getOperands());
  if (isa<Value>(lt::clauseArguments(owner, "size")[0]))
    numbers.pop_back();
  numbers.push_back(size);
  owner->setOperands(numbers);
  SmallVector<Attribute> clauses(owner.getClauses().getValue());
  clauses[isa<lt::QueueOp>(owner) ? 1 : 0] =
      lt::ClauseAttr::get(owner.getContext(), "size", builder.getArrayAttr(builder.getUnitAttr()));
  owner->setAttr("clauses", builder.getArrayAttr(clauses));
}

/// Whether the ops of a branch that compute a value can run ahead of it, in the order of `moved`.
static bool canRunAhead(Value value, scf::IfOp branch, SetVector<Operation *> &moved) {
  Operation *op = value.getDefiningOp();
  if (!branch->isAncestor(value.getParentBlock()->getParentOp()) || moved.contains(op))
    return true;
  return op && op->getNumRegions() == 0 && isPure(op) &&
         llvm::all_of(op->getOperands(),
                      [&](Value in) { return canRunAhead(in, branch, moved); }) &&
         moved.insert(op);
}

static bool resetsPipe(Operation *scope) {
  return scope->walk([](lt::ResetPipeOp) { return WalkResult::interrupt(); }).wasInterrupted();
}

/// A kernel may set up a buffer in a branch, as after an early return, and use it later. If it is
/// made ahead of the branch, empty where that is not taken, its ops still know which buffer they
/// have.
static void hoistBuffers(scf::IfOp branch, function_ref<Value(Type)> placeholder) {
  if (resetsPipe(branch))
    return;
  for (OpResult result : branch.getResults()) {
    Value taken = branch.thenYield().getOperand(result.getResultNumber());
    Value other = branch.elseYield().getOperand(result.getResultNumber());
    if (!isa<lt::LocalTensorType, lt::QueueType>(result.getType()))
      continue;
    bool isInThen = other == placeholder(result.getType());
    auto owner = (isInThen ? taken : other).getDefiningOp<lt::KernelOp>();
    SetVector<Operation *> moved;
    if (!isa_and_present<lt::AllocOp, lt::QueueOp>(owner) || owner->getParentOp() != branch ||
        (!isInThen && taken != placeholder(result.getType())) ||
        !llvm::all_of(owner->getOperands(),
                      [&](Value in) { return canRunAhead(in, branch, moved); }))
      continue;
    for (Operation *op : moved)
      op->moveBefore(branch);
    owner->moveBefore(branch);
    ImplicitLocOpBuilder b(owner.getLoc(), owner);
    Value size =
        getValueOrCreateConstantIndexOp(b, b.getLoc(), lt::clauseArguments(owner, "size")[0]);
    Value none = arith::ConstantIndexOp::create(b, 0);
    setSize(owner, arith::SelectOp::create(b, branch.getCondition(), isInThen ? size : none,
                                           isInThen ? none : size));
    result.replaceAllUsesWith(owner->getResult(0));
    for (scf::YieldOp yield : {branch.thenYield(), branch.elseYield()})
      yield->setOperand(result.getResultNumber(), owner->getResult(0));
  }
}

/// Whether a loop makes a buffer again and again. Only a reset gives its room back.
static bool pilesUp(Operation *owner) {
  auto loop = owner->getParentOfType<LoopLikeOpInterface>();
  return loop && !resetsPipe(loop);
}

template <typename Owner>
static void keepUntilEndIfNeeded(Owner owner) {
  SymbolTableCollection symbols;
  if (!pilesUp(owner) && !lt::viewsEscape(owner, symbols))
    return;
  Builder builder(owner);
  SmallVector<Attribute> clauses(owner.getClauses().getValue());
  clauses.push_back(
      lt::ClauseAttr::get(owner.getContext(), "until", builder.getStrArrayAttr({"end"})));
  owner.setClausesAttr(builder.getArrayAttr(clauses));
}

LogicalResult ascendc::structureControlFlow(func::FuncOp function,
                                            function_ref<Value(Type)> placeholder) {
  SmallVector<Region *> innermostFirst;
  function.walk([&](Region *region) { innermostFirst.push_back(region); });
  Lifting lifting(placeholder);
  for (Region *region : innermostFirst)
    if (DominanceInfo dominance; failed(transformCFGToSCF(*region, lifting, dominance)))
      return failure();
  function.walk([&](scf::IfOp branch) { hoistBuffers(branch, placeholder); });
  tidy(function);
  function.walk(keepUntilEndIfNeeded<lt::AllocOp>);
  function.walk(keepUntilEndIfNeeded<lt::QueueOp>);
  return success();
}
