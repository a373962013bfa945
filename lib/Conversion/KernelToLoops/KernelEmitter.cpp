// Builds the code of a kernel, whatever its strategy.

#include "KernelEmitter.h"
#include "NestEmitter.h"
#include "piton/TensorOpt/Chain.h"

#include "llvm/ADT/TypeSwitch.h"

namespace piton::kernel {

//===--- Reading ---===//

static LogicalResult verifyInOrder(FusedKernelOp kernel) {
  Operation *root = rootOf(kernel);
  auto takesArguments = [&](Operation &op) {
    return &op == root || !hasTensors(&op) || isa<TensorReshapeOp>(op);
  };
  auto scatter = dyn_cast<TensorScatterOp>(root);
  auto generic = dyn_cast<linalg::GenericOp>(root);
  if (!llvm::all_of(kernel.front().without_terminator(), takesArguments) ||
      kernel.getYielded() != root->getResults().take_front(kernel.getNumResults()) ||
      (generic &&
       !llvm::equal(llvm::map_range(generic.getOutputs(), originOf), kernel.getDestinations())) ||
      (scatter && scatter.getBase() && originOf(scatter.getBase()) != kernel.getDestinations()[0]))
    return root->emitOpError("must be alone in its kernel, and work on the kernel's arguments");
  return success();
}

std::unique_ptr<KernelEmitter> KernelEmitter::read(FusedKernelOp kernel, SymbolTable &table,
                                                   const Target &target) {
  std::unique_ptr<KernelEmitter> emitter(new KernelEmitter(kernel, target));
  Strategy strategy = kernel.getScheduleAttr().getStrategy();
  FailureOr<bool> isSuited = isa_and_present<DispatchOp>(rootOf(kernel))
                                 ? emitter->readStages(strategy, table)
                                 : emitter->readOps(strategy);
  if (succeeded(isSuited) && !*isSuited)
    kernel.emitOpError("cannot run with the strategy '")
        << stringifyStrategy(strategy)
        << "'; remove its schedule, and --piton-choose-tiles picks one";
  return isSuited.value_or(false) ? std::move(emitter) : nullptr;
}

FailureOr<bool> KernelEmitter::readOps(Strategy strategy) {
  if (Operation *root = rootOf(kernel); root && worksInOrder(root)) {
    if (failed(verifyInOrder(kernel)))
      return failure();
    return strategy == Strategy::Plain ||
           strategy == (isa<RunningSumOp>(root) ? Strategy::Scan : Strategy::InOrder);
  }
  nest = readLoopNest(kernel, symbols, strategy == Strategy::Plain);
  if (!nest)
    return failure();
  if (strategy != Strategy::Plain)
    simplifyLoops(*nest);
  return suits(strategy, *nest);
}

FailureOr<bool> KernelEmitter::readStages(Strategy strategy, SymbolTable &table) {
  SmallVector<std::unique_ptr<Stage>> chain;
  SmallVector<Value> results;
  for (Operation &op : kernel.front().without_terminator()) {
    auto dispatch = dyn_cast<DispatchOp>(op);
    auto inner = dispatch ? table.lookup<FusedKernelOp>(dispatch.getKernel()) : nullptr;
    if (dispatch ? isa_and_present<DispatchOp>(rootOf(inner)) || dispatch.isOnBuffers()
                 : hasTensors(&op) && !isa<TensorReshapeOp, tensor::EmptyOp>(op))
      return op.emitOpError("cannot be a stage; only a dispatch of a kernel without stages can");
    if (!dispatch)
      continue;
    if (!stages.emplace_back(dispatch, read(inner, table, target)).kernel ||
        !chain.emplace_back(Stage::of(dispatch, table, symbols)))
      return failure();
    if (strategy == Strategy::Chain)
      results.clear();
    llvm::append_range(results, dispatch.getResults());
  }
  auto takesArguments = [&](const StageEmitter &stage) {
    DispatchOp dispatch = stage.dispatch;
    return llvm::all_of(dispatch.getInputs(), [&](Value input) {
      return !isa<TensorType>(input.getType()) || isa<BlockArgument>(originOf(input)) ||
             (strategy == Strategy::Chain && input.getDefiningOp<DispatchOp>());
    });
  };
  if (!std::ranges::is_permutation(results, llvm::to_vector(kernel.getYielded())) ||
      !llvm::all_of(stages, takesArguments))
    return false;
  if (strategy == Strategy::Together)
    return llvm::all_of(chain, [](auto &stage) { return stage->strategy() == Strategy::Matmul; });
  return strategy == Strategy::Chain &&
         formsChain(llvm::map_to_vector(chain, [](auto &stage) { return stage.get(); }));
}

std::optional<RightFactor> KernelEmitter::factorAt(unsigned argument) {
  Value tensor = kernel.getArgument(argument);
  for (StageEmitter &stage : stages)
    if (tensor.hasOneUse() && *tensor.user_begin() == stage.dispatch)
      return stage.kernel->factorAt(tensor.use_begin()->getOperandNumber());
  if (!nest || kernel.getScheduleAttr().getStrategy() != Strategy::Matmul ||
      rightArgument() != argument || nest->leftFactor() == nest->rightFactor() ||
      llvm::count_if(nest->order, [&](Node *node) { return node->source == tensor; }) != 1)
    return std::nullopt;
  RightFactor factor(*nest, kernel.getScheduleAttr(), [](const Polynomial &number) {
    return number.constant() ? Expr(*number.constant()) : Expr();
  });
  return llvm::all_of(factor.numbers(), [](const Expr &number) { return number.isLiteral(); })
             ? std::optional(factor)
             : std::nullopt;
}

//===--- Building ---===//

void KernelEmitter::emit(Emitter &e, ValueRange operands, const llvm::SmallBitVector &packed) {
  KernelContext context(e, target, symbols, kernel, operands);
  if (!stages.empty())
    return context.schedule.getStrategy() == Strategy::Chain ? emitChain(context, packed)
                                                             : emitTogether(context, packed);
  if (packed.any())
    context.panels = {operands[rightArgument()]};
  emitOps(context);
}

void KernelEmitter::emitOps(KernelContext &context) {
  if (nest)
    return emitNest(*nest, context);
  TypeSwitch<Operation *>(rootOf(kernel))
      .Case<RunningSumOp, TensorScatterOp, CountTrueOp, NonzeroOp, ArgMaxPoolOp, WinogradOp,
            linalg::GenericOp>([&](auto op) { emitInOrder(op, context); });
}

} // namespace piton::kernel
