// mlir-opt for Piton.

#include "piton/Dialect/LT/Transforms/Passes.h"
#include "piton/Dialect/ND/Transforms/SeparateSources.h"
#include "piton/Driver/Source.h"
#include "piton/Driver/Tool.h"
#include "piton/Host/OutputFiles.h"

#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

using namespace piton;
namespace cl = llvm::cl;

/// The last version of MLIR's bytecode that stores an op's properties as attributes. Later ones
/// store them in a layout of the op's own, which upstream's ops change without notice.
static constexpr int64_t kPortableBytecodeVersion = 4;

namespace {
/// A pipeline that the user gives replaces any pass that is added ahead of it.
struct TapeProtection : PassInstrumentation {
  void runBeforePass(Pass *pass, Operation *op) override {
    if (!op->getParentOp() && pass->getArgument() != "lt-warn-capacity")
      nd::separateSources(op);
  }
};
} // namespace

static void setDefault(StringRef flag, StringRef value) {
  if (cl::Option *option = cl::getRegisteredOptions()[flag]; option->getNumOccurrences() == 0)
    option->addOccurrence(0, "", value);
}

/// Gives null once it has said why.
static std::unique_ptr<llvm::MemoryBuffer> translateToText(std::unique_ptr<llvm::MemoryBuffer> cpp,
                                                           const SourceOptions &how) {
  Compilation compilation({}, llvm::errs(), /*followsFlags=*/false);
  if (failed(compilation.parse(std::move(cpp), how.cpp)))
    return nullptr;
  if (llvm::Error error = how.markOutputs(compilation.getModule()))
    return complain(std::move(error)), nullptr;
  std::string text;
  llvm::raw_string_ostream out(text);
  compilation.getModule().print(out, OpPrintingFlags().enableDebugInfo());
  return llvm::MemoryBuffer::getMemBufferCopy(text, "<lt>");
}

static int optimize(int argc, char **argv) {
  dropLlvmOptions();
  DialectRegistry registry;
  registerDialects(registry);
  registerAllExtensions(registry);
  registerAllPasses();
  piton::registerPasses();

  cl::opt<std::string> input(cl::Positional, cl::desc("FILE"), cl::init("-"));
  cl::opt<std::string> output("o", cl::desc("Where to write the result"), cl::value_desc("FILE"),
                              cl::init("-"));
  cl::opt<bool> onlyNamed("only-named-passes",
                          cl::desc("Do not add the passes that those which are named need"));
  SourceFlags sourceFlags;
  std::string overview = registerCLIOptions(
      "Runs passes on a Piton program; --piton-cpu-pipeline runs them all", registry);
  if (!cl::ParseCommandLineOptions(argc, argv, overview, &llvm::errs()))
    return Misused;

  llvm::Expected<SourceOptions> how = sourceFlags.sourceOptions(input);
  bool isCpp = ascendc::isSourceName(input);
  if (!how)
    return complain(how.takeError(), Misused);
  if (!isCpp && !how->outputs.empty())
    return complain("--out is for C++ here; in MLIR, write {piton.out} after the type", Misused);

  // A message should show the user's line, not the op's generic form.
  setDefault("mlir-print-op-on-diagnostic", "false");
  if (isCpp)
    setDefault("mlir-print-debuginfo", "true");
  // Generated kernels have names for their buffers and loops.
  if (llvm::any_of(ArrayRef(argv, argc),
                   [](StringRef word) { return word.contains("-convert-nd-to-lt"); }))
    setDefault("mlir-use-nameloc-as-prefix", "true");

  const MlirOptMainConfig asGiven = MlirOptMainConfig::createFromCLOptions();
  if (asGiven.shouldShowDialects() || asGiven.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));
  MlirOptMainConfig config = asGiven;
  // MLIR would list the passes before their prerequisites are added.
  llvm::cl::getRegisteredOptions()["dump-pass-pipeline"]->reset();
  config.setPassPipelineSetupFn([&](PassManager &passes) {
    if (passes.getOpName() == ModuleOp::getOperationName())
      passes.addPass(lt::createWarnCapacityPass());
    passes.addInstrumentation(std::make_unique<TapeProtection>());
    if (failed(asGiven.setupPassPipeline(passes)) ||
        (!onlyNamed && failed(addPrerequisites(passes))))
      return failure();
    if (asGiven.shouldDumpPassPipeline()) {
      passes.dump();
      llvm::errs() << '\n';
    }
    return success();
  });
  if (config.shouldEmitBytecode() && !config.bytecodeVersionToEmit())
    config.setEmitBytecodeVersion(kPortableBytecodeVersion);

  std::unique_ptr<llvm::MemoryBuffer> source = readSource(input);
  if (source && isCpp)
    source = translateToText(std::move(source), *how);
  if (!source)
    return Failed;
  OutputFiles files;
  LogicalResult result = success();
  llvm::Error error = files.write(output, [&](raw_ostream &out) {
    result = MlirOptMain(out, std::move(source), registry, config);
  });
  if (!error && succeeded(result))
    error = files.commit();
  return error ? complain(std::move(error)) : asMainReturnCode(result);
}

extern "C" int pitonOptMain(int argc, char **argv) {
  return runTool(argv[0], [&] { return optimize(argc, argv); });
}
