// Turns each dispatch of a kernel into loops over tiles, as the kernel's schedule says.
//
//   piton.kernel @kernel(%x, %out)                        piton.parallel %tiles {
//       {schedule = <elementwise, tile = [1, 4096]>}        scf.for %tile = %begin to %end {
//   { %y = linalg.generic exp ins(%x) outs(%out) }   =>       piton.lanes %c4096 {
//                                                               %v = piton.read %from[...]
//   piton.dispatch @kernel ins(%from) outs(%to)                 piton.write exp(%v), %to[...]
//                                                         } } }
//
// Elementwise.cpp, Rows.cpp, Columns.cpp, Matmul.cpp and Stages.cpp have the strategies. Scan.cpp,
// Scatter.cpp, Nonzero.cpp, Pooling.cpp, Winograd.cpp and Generic.cpp have the ops that take their
// elements in order.

#include "FirstCall.h"
#include "KernelEmitter.h"
#include "piton/Conversion/Passes.h"
#include "piton/Dialect/Piton/IR/Stages.h"
#include "piton/TensorOpt/Globals.h"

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

namespace {

/// Turns the dispatches of one kernel into its code, or into calls of that.
class DispatchLowering {
public:
  DispatchLowering(FusedKernelOp kernel, KernelEmitter &emitter, SymbolTable &symbols,
                   FirstCall &firstCall)
      : kernel(kernel), emitter(emitter), symbols(symbols), firstCall(firstCall) {}

  LogicalResult lower(DispatchOp dispatch, bool isShared) {
    Emitter e(dispatch);
    SmallVector<Value> operands(dispatch->getOperands());
    llvm::SmallBitVector packed(operands.size());
    auto run = [&] {
      if (isShared)
        func::CallOp::create(e, functionFor(ValueRange(operands).getTypes(), packed), operands);
      else
        emitter.emit(e, operands, packed);
    };
    if (dispatch.getOnce()) {
      memref::GlobalOp room = fixedGlobalAt(dispatch.getOutputs()[0], symbols);
      if (!room || !room.isUninitialized())
        return dispatch.emitOpError("can run once only if it writes an uninitialized global");
      firstCall.fillOnce(e, room, run);
    } else {
      for (unsigned input : llvm::seq<unsigned>(dispatch.getInputs().size()))
        if (std::optional<RightFactor> factor = emitter.factorAt(input))
          if (Value panels = firstCall.panelsOf(e, operands[input], *factor)) {
            operands[input] = panels;
            packed.set(input);
          }
      run();
    }
    dispatch.erase();
    return success();
  }

private:
  /// The first takes the kernel's name, since the kernel is about to go.
  func::FuncOp functionFor(TypeRange arguments, const llvm::SmallBitVector &packed) {
    for (auto &[known, function] : functions)
      if (known == packed)
        return function;
    Emitter e(kernel);
    auto function = func::FuncOp::create(e, kernel.getSymName(), e.getFunctionType(arguments, {}));
    function.setPrivate();
    if (!functions.empty())
      symbols.insert(function);
    e.setInsertionPointToStart(function.addEntryBlock());
    emitter.emit(e, function.getArguments(), packed);
    func::ReturnOp::create(e);
    return functions.emplace_back(packed, function).second;
  }

  FusedKernelOp kernel;
  KernelEmitter &emitter;
  SymbolTable &symbols;
  FirstCall &firstCall;
  SmallVector<std::pair<llvm::SmallBitVector, func::FuncOp>, 1> functions;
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
    for (auto function : module.getOps<func::FuncOp>())
      function.walk(
          [&](DispatchOp dispatch) { dispatches[dispatch.getKernel()].push_back(dispatch); });
    Target target = Target::of(module);
    SymbolTable symbols(module);
    FirstCall firstCall(module, symbols, target);
    for (FusedKernelOp kernel : kernels) {
      std::unique_ptr<KernelEmitter> emitter = KernelEmitter::read(kernel, symbols, target);
      if (!emitter)
        return signalPassFailure();
      DispatchLowering lowering(kernel, *emitter, symbols, firstCall);
      ArrayRef<DispatchOp> own = dispatches[kernel.getSymName()];
      for (DispatchOp dispatch : own)
        // What runs once is a function too, so that its buffers stay out of its caller's frame.
        if (failed(lowering.lower(dispatch,
                                  (own.size() > 1 && !isTiny(kernel)) || dispatch.getOnce())))
          return signalPassFailure();
    }
    for (FusedKernelOp kernel : kernels)
      kernel.erase();
    firstCall.discardSpentGlobals();
  }

  static LogicalResult requireEarlierPasses(ModuleOp module) {
    auto isUnfused = [](Operation *op) {
      return op->getName().getDialectNamespace() == "linalg" &&
             !op->getParentOfType<FusedKernelOp>();
    };
    auto isOnTensors = [](Operation *op) {
      return !isa<func::FuncOp>(op) && hasTensors(op) && !op->getParentOfType<FusedKernelOp>();
    };
    return success(succeeded(requireEarlierPass(module, "piton-form-kernels", isUnfused)) &&
                   succeeded(requireEarlierPass(module, "piton-choose-tiles", isUnscheduled)) &&
                   succeeded(requireEarlierPass(module, "piton-assign-buffers", isOnTensors)));
  }
};

} // namespace
} // namespace piton::kernel
