// Fuses `linalg` ops into kernels, and shares the kernels that are equal.
//
//   %e = linalg.generic exp ins(%x)         piton.kernel @kernel(%x, %out) {
//   %y = linalg.generic neg ins(%e)   =>      %e = linalg.generic exp ins(%x)
//                                             %y = linalg.generic neg ins(%e) outs(%out)
//                                             piton.kernel_yield %y
//                                           }
//                                           %y = piton.dispatch @kernel ins(%x) outs(%empty)
//
// Fusion.cpp picks each kernel's ops, and OutlineKernel.cpp copies them.

#include "Fusion.h"
#include "NestBuilder.h"
#include "piton/Codegen/Target.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/TensorOpt/Passes.h"

#include "mlir/IR/Iterators.h"

namespace piton {
#define GEN_PASS_DEF_FORMKERNELSPASS
#include "piton/TensorOpt/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

/// Erases the ops that kernels have copied, and what only they used.
static void eraseCopiedOps(func::FuncOp function) {
  function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    // The guards in a body are now its kernel's.
    if (isOpTriviallyDead(op) || (worksInOrder(op) && op->use_empty()))
      op->erase();
  });
}

/// A kernel that stores a tensor on its way runs later than the op that made it did.
static void moveReshapesAfterInputs(func::FuncOp function) {
  SmallVector<TensorReshapeOp> reshapes;
  function.walk([&](TensorReshapeOp reshape) { reshapes.push_back(reshape); });
  for (TensorReshapeOp reshape : reshapes)
    if (Operation *maker = reshape.getInput().getDefiningOp();
        maker && maker->getBlock() == reshape->getBlock() && reshape->isBeforeInBlock(maker))
      reshape->moveAfter(maker);
}

namespace {

/// The module's kernels, of which no two are equal.
class KernelTable {
public:
  explicit KernelTable(ModuleOp module) : symbols(module) {}

  /// Gives an equal kernel, or else adds this one ahead of the function.
  FusedKernelOp intern(OwningOpRef<FusedKernelOp> kernel, func::FuncOp function) {
    SmallVector<FusedKernelOp, 1> &alike = byHash[hashOf(*kernel)];
    // A fault names its op's line, so a kernel that can have one serves that line alone.
    auto ignored =
        mayFault(*kernel) ? OperationEquivalence::None : OperationEquivalence::IgnoreLocations;
    for (FusedKernelOp known : alike)
      if (OperationEquivalence::isRegionEquivalentTo(&known.getBody(), &kernel->getBody(), ignored))
        return known;
    kernel->setSymName("kernel_" + std::to_string(count++));
    symbols.insert(alike.emplace_back(kernel.release()), function->getIterator());
    return alike.back();
  }

private:
  static bool mayFault(FusedKernelOp kernel) {
    return kernel
        .walk([](Operation *op) { return WalkResult(failure(isa<TensorScatterOp, GuardOp>(op))); })
        .wasInterrupted();
  }

  static llvm::hash_code hashOf(FusedKernelOp kernel) {
    llvm::hash_code hash = hash_value(kernel.getFunctionType());
    kernel.getBody().walk([&](Operation *op) {
      hash = llvm::hash_combine(hash, op->getName(), op->hashProperties());
    });
    return hash;
  }

  SymbolTable symbols;
  DenseMap<llvm::hash_code, SmallVector<FusedKernelOp, 1>> byHash;
  int64_t count = 0;
};

struct FormKernels : piton::impl::FormKernelsPassBase<FormKernels> {
  using Base::Base;

  void runOnOperation() override {
    KernelTable kernels(getOperation());
    for (func::FuncOp function : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      if (failed(formKernels(function, kernels)))
        return signalPassFailure();
  }

  LogicalResult formKernels(func::FuncOp function, KernelTable &kernels) {
    auto isUnprepared = [](Operation *op) {
      return isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::CastOp,
                 tensor::ExtractSliceOp>(op);
    };
    if (failed(requireEarlierPass(function, "convert-nd-to-linalg", isOfNd)) ||
        failed(requireEarlierPass(function, "piton-prepare-linalg", isUnprepared)))
      return failure();
    SetVector<Block *> blocks;
    function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (goesIntoKernel(op))
        blocks.insert(op->getBlock());
    });
    if (blocks.empty())
      return success();
    Symbols symbols;
    FailureOr<std::vector<Group>> groups = findAllGroups(blocks.getArrayRef(), symbols);
    if (failed(groups))
      return failure();

    // Until all are outlined, the groups speak of the old values.
    SmallVector<std::pair<Value, Value>> replacements;
    for (const Group &group : *groups) {
      Outlined outlined = outline(group, symbols);
      FusedKernelOp kernel = kernels.intern(std::move(outlined.kernel), function);
      Emitter e(group.ops.front());
      auto dispatch = DispatchOp::create(e, kernel.getResultTypes(), kernel.getSymName(),
                                         outlined.inputs, outlined.outputs);
      for (auto [stored, result] : llvm::zip_equal(group.stored, dispatch.getResults()))
        replacements.emplace_back(stored, result);
    }
    for (auto [stored, result] : replacements)
      stored.replaceAllUsesWith(result);

    eraseCopiedOps(function);
    moveReshapesAfterInputs(function);
    return success();
  }

  FailureOr<std::vector<Group>> findAllGroups(ArrayRef<Block *> blocks, Symbols &symbols) {
    std::vector<Group> all;
    // A row is read, and another of its size may be written.
    FusionOptions options{plain, remarks, Target::of(getOperation()).l2Bytes / 8};
    for (Block *block : blocks) {
      FailureOr<std::vector<Group>> groups = findGroups(*block, symbols, options);
      if (failed(groups))
        return failure();
      llvm::move(*groups, std::back_inserter(all));
    }
    return all;
  }
};

} // namespace
} // namespace piton::kernel
