// Whether some dispatches can run as a chain.

#include "piton/TensorOpt/Chain.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/TensorOpt/Tiling.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace piton::kernel {

std::unique_ptr<Stage> Stage::of(DispatchOp dispatch, SymbolTable &table, Symbols &outer) {
  std::unique_ptr<Stage> stage(
      new Stage(dispatch, table.lookup<FusedKernelOp>(dispatch.getKernel()), outer));
  if (Operation *root = rootOf(stage->kernel); root && worksInOrder(root))
    return stage;
  stage->nest = readLoopNest(stage->kernel, stage->symbols);
  if (!stage->nest)
    return nullptr;
  simplifyLoops(*stage->nest);
  return stage;
}

std::optional<Polynomial> Stage::translate(const Polynomial &number) {
  Polynomial sum;
  for (const Polynomial::Term &term : number.terms()) {
    Polynomial product = term.factor;
    for (unsigned symbol : term.symbols) {
      auto argument = dyn_cast<BlockArgument>(symbols.meaningOf(symbol).value);
      if (!argument || isa<TensorType>(argument.getType()))
        return std::nullopt;
      product = product * outer.of(dispatch->getOperand(argument.getArgNumber()));
    }
    sum = sum + product;
  }
  return sum;
}

static LoopList slabLoopsOf(const LoopNest &nest) {
  return nest.product ? llvm::to_vector<4>(llvm::concat<const Loop>(nest.productLoops.batch,
                                                                    nest.productLoops.rows))
                      : nest.outerLoops;
}

std::optional<Slabs> slabsOf(FusedKernelOp kernel, const LoopNest *nest, Symbols &symbols) {
  Operation *root = rootOf(kernel);
  if (nest) {
    bool isKnown = llvm::is_contained({Strategy::Matmul, Strategy::Rows, Strategy::Elementwise},
                                      kernel.getScheduleAttr().getStrategy());
    // An update's border or base is written all at once.
    if (!isKnown || slabLoopsOf(*nest).empty() || !isa<linalg::LinalgOp>(root))
      return std::nullopt;
    Polynomial all = nest->countOf(setOf(slabLoopsOf(*nest)));
    return Slabs{all, nest->product ? nest->countOf(setOf(nest->productLoops.rows)) : all};
  }
  auto scan = dyn_cast<RunningSumOp>(root);
  auto scatter = dyn_cast<TensorScatterOp>(root);
  if (!scan && (!scatter || scatter.getBase()))
    return std::nullopt;
  Polynomials shape = symbols.shapeOf(root->getResult(0));
  Polynomial all = productOf(ArrayRef(shape).take_front(scan ? scan.getAxis() : scatter.getAxis()));
  return Slabs{all, all};
}

std::optional<Slabs> Stage::slabs() {
  std::optional<Slabs> own = slabsOf(kernel, nest.get(), symbols);
  std::optional<Polynomial> all = own ? translate(own->all) : std::nullopt,
                            ofMatrix = own ? translate(own->ofMatrix) : std::nullopt;
  return all && ofMatrix ? std::optional(Slabs{*all, *ofMatrix}) : std::nullopt;
}

/// Since the first and the last slab stay within the tensor, each stays within its share.
bool Stage::walksInStep(const Polynomial &position, ArrayRef<Loop> loops, Value tensor) {
  SmallVector<Axis> axes = axesOf(*nest, position, loops);
  return axes.size() == 1 && translate(axes[0].size * axes[0].step) == outer.countOf(tensor);
}

bool Stage::walksInStep(Value tensor) {
  if (tensor.getDefiningOp() == dispatch)
    return !nest || walksInStep(nest->stores[0].position, nest->outerLoops, tensor);
  return nest && llvm::all_of(nest->order, [&](Node *node) {
           if (node->kind != Node::Load || operandOf(node) != tensor)
             return true;
           // A product takes all the rows of its right factor, and its later ops have other loops.
           bool isAllowed = !nest->product || node == nest->leftFactor();
           return isAllowed && node->operands.empty() && !node->mask &&
                  symbols.countOf(node->source) != 1 &&
                  walksInStep(node->position, slabLoopsOf(*nest), tensor);
         });
}

bool formsChain(ArrayRef<Stage *> stages) {
  std::optional<Slabs> rows = stages.front()->slabs();
  if (!rows || stages.size() < 2)
    return false;
  for (auto [before, stage] : llvm::zip(stages, stages.drop_front())) {
    Value between = before->dispatch.getResult(0);
    std::optional<Slabs> slabs = stage->slabs();
    if (before->dispatch.getNumResults() != 1 || !between.hasOneUse() ||
        *between.user_begin() != stage->dispatch || !slabs || !slabs->all.dividedBy(rows->all) ||
        !before->walksInStep(between) || !stage->walksInStep(between))
      return false;
    if (stage->nest->product && (slabs->all != rows->all || slabs->ofMatrix != rows->ofMatrix))
      return false;
  }
  return true;
}

} // namespace piton::kernel
