// Turns each dispatch of a kernel into loops over tiles, as the kernel's schedule says.
//
//   piton.kernel @kernel(%x, %out)                        piton.parallel %tiles {
//       {schedule = <elementwise, tile = [1, 4096]>}        scf.for %tile = %begin to %end {
//   { %y = linalg.generic exp ins(%x) outs(%out) }   =>       piton.lanes %c4096 {
//                                                               %v = piton.read %from[...]
//   piton.dispatch @kernel ins(%from) outs(%to)                 piton.write exp(%v), %to[...]
//                                                         } } }
//
// Elementwise.cpp, Rows.cpp, Columns.cpp and Matmul.cpp have the strategies. Scan.cpp,
// Scatter.cpp, Nonzero.cpp, Pooling.cpp and Generic.cpp have the ops that take their elements in
// order.

#include "NestEmitter.h"
#include "PackWeights.h"
#include "piton/Conversion/Passes.h"
#include "piton/Dialect/Piton/IR/Stages.h"

namespace piton {
#define GEN_PASS_DEF_TILEKERNELSPASS
#include "piton/Conversion/Passes.h.inc"
} // namespace piton

namespace piton::kernel {

/// Such a kernel is no more code than a call of it, and in place its tensors can stay in registers.
static bool isTiny(FusedKernelOp kernel) {
  constexpr int64_t kMostElements = 16;
  return llvm::all_of(kernel.getArgumentTypes(), [](Type type) {
    auto tensor = dyn_cast<TensorType>(type);
    return !tensor || (tensor.hasStaticShape() && tensor.getNumElements() <= kMostElements);
  });
}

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

namespace {

class KernelLowering {
public:
  KernelLowering(FusedKernelOp kernel, const Target &target) : kernel(kernel), target(target) {}

  LogicalResult read() {
    Strategy strategy = kernel.getScheduleAttr().getStrategy();
    Operation *root = rootOf(kernel);
    bool isSuited = strategy == Strategy::Plain;
    if (root && worksInOrder(root)) {
      if (failed(verifyInOrder(kernel)))
        return failure();
      isSuited |= strategy == (isa<RunningSumOp>(root) ? Strategy::Scan : Strategy::InOrder);
    } else {
      nest = readLoopNest(kernel, symbols, strategy == Strategy::Plain);
      if (!nest)
        return failure();
      if (strategy != Strategy::Plain)
        simplifyLoops(*nest);
      isSuited = suits(strategy, *nest);
    }
    if (isSuited)
      return success();
    return kernel.emitOpError("cannot run with the strategy '")
           << stringifyStrategy(strategy)
           << "'; remove its schedule, and --piton-choose-tiles picks one";
  }

  void packWeights(WeightPacker &packer, ArrayRef<DispatchOp> dispatches) {
    hasPanels = nest && packer.pack(*nest, kernel.getScheduleAttr(), dispatches);
  }

  void emit(Emitter &e, ValueRange operands) {
    KernelContext context(e, target, symbols, kernel, operands);
    context.hasPanels = hasPanels;
    if (nest)
      return emitNest(*nest, context);
    TypeSwitch<Operation *>(rootOf(kernel))
        .Case<RunningSumOp, TensorScatterOp, CountTrueOp, NonzeroOp, ArgMaxPoolOp,
              linalg::GenericOp>([&](auto op) { emitInOrder(op, context); });
  }

  /// It takes the kernel's name, since the kernel is about to go.
  func::FuncOp emitFunction(TypeRange arguments) {
    Emitter e(kernel);
    auto function = func::FuncOp::create(e, kernel.getSymName(), e.getFunctionType(arguments, {}));
    function.setPrivate();
    e.setInsertionPointToStart(function.addEntryBlock());
    emit(e, function.getArguments());
    func::ReturnOp::create(e);
    return function;
  }

private:
  FusedKernelOp kernel;
  const Target &target;
  Symbols symbols;
  std::unique_ptr<LoopNest> nest;
  bool hasPanels = false;
};

struct TileKernels : piton::impl::TileKernelsPassBase<TileKernels> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto kernels = llvm::to_vector(module.getOps<FusedKernelOp>());
    if (failed(requireEarlierPasses(module)))
      return signalPassFailure();
    if (kernels.empty())
      return;
    DenseMap<StringRef, SmallVector<DispatchOp>> dispatches;
    module.walk([&](DispatchOp dispatch) { dispatches[dispatch.getKernel()].push_back(dispatch); });
    Target target = Target::of(module);
    WeightPacker packer(module);
    for (FusedKernelOp kernel : kernels)
      if (failed(lower(kernel, dispatches[kernel.getSymName()], target, packer)))
        return signalPassFailure();
    packer.finish();
  }

  static LogicalResult requireEarlierPasses(ModuleOp module) {
    auto isUnfused = [](Operation *op) {
      return op->getName().getDialectNamespace() == "linalg" &&
             !op->getParentOfType<FusedKernelOp>();
    };
    auto isUnscheduled = [](Operation *op) {
      return isa<FusedKernelOp>(op) && !llvm::cast<FusedKernelOp>(op).getSchedule();
    };
    auto isOnTensors = [](Operation *op) {
      return !isa<func::FuncOp>(op) && hasTensors(op) && !op->getParentOfType<FusedKernelOp>();
    };
    return success(succeeded(requireEarlierPass(module, "piton-form-kernels", isUnfused)) &&
                   succeeded(requireEarlierPass(module, "piton-choose-tiles", isUnscheduled)) &&
                   succeeded(requireEarlierPass(module, "piton-assign-buffers", isOnTensors)));
  }

  static LogicalResult lower(FusedKernelOp kernel, ArrayRef<DispatchOp> dispatches,
                             const Target &target, WeightPacker &packer) {
    KernelLowering lowering(kernel, target);
    if (failed(lowering.read()))
      return failure();
    lowering.packWeights(packer, dispatches);
    func::FuncOp shared;
    if (dispatches.size() > 1 && !isTiny(kernel))
      shared = lowering.emitFunction(dispatches.front()->getOperandTypes());
    for (DispatchOp dispatch : dispatches) {
      Emitter e(dispatch);
      if (shared)
        func::CallOp::create(e, shared, dispatch.getOperands());
      else
        lowering.emit(e, dispatch.getOperands());
      dispatch.erase();
    }
    kernel.erase();
    return success();
  }
};

} // namespace
} // namespace piton::kernel
