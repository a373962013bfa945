// The pipelines, in named stages: to the LLVM dialect, and to kernels for the device.

#include "piton/Driver/Pipeline.h"
#include "piton/Codegen/Passes.h"
#include "piton/Conversion/Passes.h"
#include "piton/Device/Passes.h"
#include "piton/Dialect/LT/IR/LTDialect.h"
#include "piton/Dialect/LT/Transforms/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/TensorOpt/Passes.h"
#include "piton/Transforms/Passes.h"

#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Transforms/Passes.h"

using namespace piton;

static void cleanUp(OpPassManager &passes) {
  passes.addPass(createSimplifyPass());
  passes.addPass(createCSEPass());
}

static void prepareProgram(OpPassManager &passes, const PipelineOptions &options) {
  passes.addPass(createSetTargetPass({options.cpu, options.triple}));
  passes.addPass(createLowerTosaPass());
  passes.addPass(createExpandUpstreamPass());
  passes.addPass(createGuardProgramPass());
  if (!options.checker.survives("overlap"))
    passes.addPass(lt::createRefuseOverlapPass());
  // The checker must see every buffer's life as it was written.
  InlineScope scope = options.watch ? InlineScope::Tensors : InlineScope::All;
  passes.addPass(createInlinePass({options.optimize ? scope : InlineScope::Tapes}));
  passes.addPass(createSymbolDCEPass());
}

static void formTensorKernels(OpPassManager &passes, const PipelineOptions &options) {
  passes.addPass(createDecomposeNDPass());
  passes.addPass(createConvertNDToLinalgPass());
  passes.addPass(createPrepareLinalgPass());
  if (options.optimize) {
    passes.addPass(createChooseLayoutsPass({options.remarks}));
    passes.addPass(createFormProductsPass({options.remarks}));
    passes.addPass(createInlineCopiesPass());
  }
  passes.addPass(createFormKernelsPass({.plain = !options.optimize, .remarks = options.remarks}));
  passes.addPass(createChooseTilesPass({.plain = !options.optimize}));
  if (options.optimize)
    passes.addPass(createJoinKernelsPass({options.remarks}));
  passes.addPass(createAssignBuffersPass());
}

static void lowerLocalTensors(OpPassManager &passes, const PipelineOptions &options) {
  // The checker must see every queue.
  if (options.optimize && !options.watch) {
    cleanUp(passes);
    passes.addPass(lt::createResolveQueuesPass({options.remarks}));
  }
  passes.addPass(createConvertLTToPitonPass({.plain = !options.optimize,
                                             .watch = options.watch,
                                             .clip = options.checker.survives("bounds")}));
}

static void optimizeLoops(OpPassManager &passes, const PipelineOptions &options) {
  passes.addPass(createForwardRegistersPass());
  cleanUp(passes);
  passes.addPass(createSimplifyGuardsPass());
  passes.addPass(createForwardCopiesPass({options.remarks}));
  passes.addPass(createRemoveDeadWritesPass());
  passes.addPass(createFuseLanesPass({options.remarks}));
  passes.addPass(createRemoveDeadWritesPass());
  cleanUp(passes);
}

static void generateCode(OpPassManager &passes, const PipelineOptions &options) {
  // Tensor kernels are fused already, so their loops need not exist until now.
  passes.addPass(createTileKernelsPass());
  if (options.pollsForStop)
    passes.addPass(createPollForStopPass());
  passes.addPass(createPlanMemoryPass());
  passes.addPass(createTileLanesPass());
  passes.addPass(createVectorizeLanesPass({.scalar = !options.optimize}));
  passes.addPass(createExpandMathPass());
  if (options.optimize)
    cleanUp(passes);
  passes.addPass(createOutlineTasksPass());
  passes.addPass(createSplitFunctionsPass());
  passes.addPass(createConvertPitonToLLVMPass());
  passes.addPass(LLVM::createDIScopeForLLVMFuncOpPass());
}

void piton::buildCpuPipeline(OpPassManager &passes, const PipelineOptions &options) {
  prepareProgram(passes, options);
  formTensorKernels(passes, options);
  lowerLocalTensors(passes, options);
  if (options.optimize)
    optimizeLoops(passes, options);
  generateCode(passes, options);
}

void piton::buildKernelGenerator(OpPassManager &passes, const DeviceOptions &device) {
  // Fusion asks about a CPU's caches, so one is named: the kernels then are the same everywhere.
  prepareProgram(passes, {.watch = true, .cpu = "x86-64", .triple = "x86_64-linux-gnu"});
  passes.addPass(createDecomposeNDPass({.shortAxes = true}));
  passes.addPass(createConvertNDToLinalgPass());
  passes.addPass(createPrepareLinalgPass());
  passes.addPass(device::createAdmitTensorsPass());
  passes.addPass(createFormKernelsPass());
  passes.addPass(device::createChooseLocalTilesPass({device.blocks, device.localBytes}));
  passes.addPass(device::createPlaceCopiesPass({device.blocks}));
  passes.addPass(device::createChooseOpsPass());
  passes.addPass(device::createPlaceBuffersPass());
  passes.addPass(device::createInsertSyncPass());
}

void piton::buildDevicePipeline(OpPassManager &passes, const DeviceOptions &device) {
  passes.addPass(createExpandUpstreamPass());
  passes.addPass(device::createExpandForDevicePass());
  passes.addPass(device::createPlaceBuffersPass({device.localBytes}));
  passes.addPass(device::createInsertSyncPass());
  passes.addPass(lt::createWarnCapacityPass({device.localBytes}));
}

void piton::registerDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registry.insert<PitonDialect, lt::LtDialect, nd::NdDialect>();
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  // A misspelt `piton.out` is caught only if its dialect is loaded.
  registry.addExtension(
      +[](MLIRContext *context, func::FuncDialect *) { context->loadDialect<PitonDialect>(); });
}

namespace {

struct PipelineFlags : PassPipelineOptions<PipelineFlags> {
  Option<bool> optimize{*this, "optimize", llvm::cl::desc("Set to false for -O0"),
                        llvm::cl::init(true)};
  Option<bool> check{*this, "check", llvm::cl::desc("Report every op to the checker")};
  Option<bool> remarks{*this, "remarks",
                       llvm::cl::desc("Say which ops are fused, and why others are not")};
  Option<std::string> cpu{*this, "cpu", llvm::cl::desc("An LLVM CPU name; by default the host")};
};

struct DeviceFlags : PassPipelineOptions<DeviceFlags> {
  Option<int64_t> blocks{*this, "blocks",
                         llvm::cl::desc("The number of blocks that share a kernel"),
                         llvm::cl::init(DeviceOptions().blocks)};
  Option<int64_t> localBytes{*this, "local-bytes", llvm::cl::desc("The size of the Unified Buffer"),
                             llvm::cl::init(DeviceOptions().localBytes)};
};

} // namespace

void piton::registerPasses() {
  device::registerDevicePasses();
  PassPipelineRegistration<DeviceFlags>(
      "convert-nd-to-lt", "Turns tensor programs into launches of tiled lt kernels",
      [](OpPassManager &passes, const DeviceFlags &flags) {
        buildKernelGenerator(passes, {flags.blocks, flags.localBytes});
      });
  lt::registerLTPasses();
  registerConversionPasses();
  registerCodegenPasses();
  registerProgramPasses();
  registerTensorOptPasses();
  PassPipelineRegistration<PipelineFlags>(
      "piton-cpu-pipeline", "Lowers a program all the way to the LLVM dialect",
      [](OpPassManager &passes, const PipelineFlags &flags) {
        buildCpuPipeline(passes, {flags.optimize, flags.check, flags.remarks, flags.cpu});
      });
}
