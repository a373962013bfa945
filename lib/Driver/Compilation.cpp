// One source on its way to machine code, or to Ascend C.

#include "piton/Driver/Compilation.h"
#include "Progress.h"
#include "SourceNames.h"
#include "Weights.h"

#include "piton/Conversion/EntryPoints.h"
#include "piton/Device/AscendC.h"
#include "piton/Dialect/LT/Transforms/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"
#include "piton/Dialect/Piton/IR/TensorOps.h"
#include "piton/Host/Errors.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"

using namespace piton;

static DialectRegistry allDialects() {
  DialectRegistry registry;
  registerDialects(registry);
  return registry;
}

Compilation::Compilation(PipelineOptions options, raw_ostream &messages, bool followsFlags)
    : options(std::move(options)), messages(messages), followsFlags(followsFlags),
      context(allDialects(), MLIRContext::Threading::DISABLED),
      diagnostics(sources, &context, messages), timer(std::in_place) {
  context.printOpOnDiagnostic(false);
  // An input may hold strings, whatever the program does.
  context.loadDialect<nd::NdDialect>();
  if (followsFlags)
    applyDefaultTimingManagerCLOptions(*timer);
  timing = timer->getRootScope();
}

OwningOpRef<ModuleOp> Compilation::parseMlir(llvm::SourceMgr &from) {
  // MLIR words the errors in an op's operand list, and does not know that they have a class.
  ScopedDiagnosticHandler classify(&context, [](Diagnostic &diagnostic) {
    std::string text = diagnostic.str();
    if (StringRef(text).starts_with("'lt.") && StringRef(text).contains(" must be ") &&
        !text.ends_with("fault]"))
      diagnostic << " [type fault]";
    return failure();
  });
  OwningOpRef<ModuleOp> parsed = parseSourceFile<ModuleOp>(from, &context);
  if (parsed)
    nameValuesAsInSource(*parsed, from);
  return parsed;
}

LogicalResult Compilation::parse(std::unique_ptr<llvm::MemoryBuffer> source,
                                 const ascendc::Options &cpp) {
  TimingScope scope = timing.nest("Parse");
  Progress progress("parsing", start);
  if (!source)
    return failure();
  sources.AddNewSourceBuffer(std::move(source), SMLoc());
  if (ascendc::isSourceName(getSource().getBufferIdentifier())) {
    rewording.emplace(&context, [](Diagnostic &diagnostic) {
      if (!sourceLine(diagnostic.getLocation()).getFilename().strref().ends_with(".mlir"))
        ascendc::useApiNames(diagnostic);
      return failure();
    });
    module = ascendc::translate(getSource(), cpp, &context, messages);
  } else {
    module = parseMlir(sources);
  }
  if (!module)
    return failure();
  runtime::CheckOptions &checker = options.checker;
  checker.followsDeviceIdioms = (*module)->hasAttr(kDeviceIdiomsAttr);
  checker.followsAscendApi = checker.followsDeviceIdioms || (*module)->hasAttr(kAscendApiAttr);
  if (auto recorded = (*module)->getAttrOfType<BoolAttr>(kAutoSyncAttr);
      recorded && !checker.autoSync)
    checker.autoSync = recorded.getValue();
  if (checker.followsAscendApi && !checker.autoSync)
    checker.autoSync = true;
  return success();
}

FailureOr<std::string> Compilation::addSource(std::unique_ptr<llvm::MemoryBuffer> source,
                                              StringRef function) {
  if (!source)
    return failure();
  llvm::SourceMgr own;
  own.AddNewSourceBuffer(std::move(source), SMLoc());
  OwningOpRef<ModuleOp> other = parseMlir(own);
  if (!other)
    return failure();
  auto wanted = other->lookupSymbol<func::FuncOp>(function);
  if (!wanted)
    return emitError(
               FileLineColLoc::get(&context, own.getMemoryBuffer(1)->getBufferIdentifier(), 1, 1))
           << "this file has no function '" << function << "'";
  SymbolTable ours(*module), theirs(*other);
  for (auto symbol : other->getOps<SymbolOpInterface>())
    if (ours.lookup(symbol.getName()) && failed(theirs.renameToUnique(symbol, &ours)))
      return failure();
  for (auto added : other->getOps<func::FuncOp>())
    added.setPrivate();
  module->getBody()->getOperations().splice(module->getBody()->end(),
                                            other->getBody()->getOperations());
  return wanted.getName().str();
}

void Compilation::addPasses(OpPassManager &passes) const {
  if (options.checker.severityOf("capacity") != runtime::Severity::Allowed)
    passes.addPass(lt::createWarnCapacityPass({options.checker.localBytes}));
  buildCpuPipeline(passes, options);
}

LogicalResult Compilation::run(function_ref<void(OpPassManager &)> build) {
  PassManager passes(&context);
  if (followsFlags && failed(applyPassManagerCLOptions(passes)))
    return failure();
  passes.enableTiming(timing);
  build(passes);
  return passes.run(*module);
}

LogicalResult Compilation::lower() {
  Progress progress("forming kernels and vectorizing", start);
  return run([&](OpPassManager &passes) { addPasses(passes); });
}

/// Whether it computes on tensors, and does not only pass them from one launch to the next.
static bool needsKernel(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return hasTensors(op) && !isa<func::FuncDialect>(op->getDialect()) &&
         !llvm::is_contained({"nd.launch", "nd.reshape", "arith.constant", "tensor.dim",
                              "tensor.empty", "tensor.extract", "tensor.from_elements"},
                             name);
}

LogicalResult Compilation::generateKernels(const DeviceOptions &device) {
  if (!module->walk([](Operation *op) { return WalkResult(failure(needsKernel(op))); })
           .wasInterrupted())
    return success();
  return run([&](OpPassManager &passes) { buildKernelGenerator(passes, device); });
}

FailureOr<std::string> Compilation::writeAscendC(const DeviceOptions &device) {
  nameValuesAsInSource(*module, sources, /*namesAll=*/true);
  if (failed(generateKernels(device)) ||
      failed(run([&](OpPassManager &passes) { buildDevicePipeline(passes, device); })))
    return failure();
  return device::printAscendC(*module);
}

std::unique_ptr<LlvmProgram> Compilation::translate() {
  Progress progress("optimising LLVM IR", start);
  std::unique_ptr<LlvmProgram> program = LlvmProgram::translate(*module, options.optimize, timing);
  if (program)
    program->start = start;
  return program;
}

std::unique_ptr<LlvmProgram> Compilation::compile() {
  return failed(lower()) ? nullptr : translate();
}

bool Compilation::isWatched() {
  auto recorded = (*module)->getAttrOfType<BoolAttr>(kWatchedAttr);
  return recorded ? recorded.getValue() : options.watch;
}

runtime::CheckOptions Compilation::checkOptions() const {
  runtime::CheckOptions checker = options.checker;
  // Code that was lowered for the checker is checked, unless it is only to be explained.
  checker.checks |= !options.watch;
  return checker;
}

/// The passes print their options, so a new one cannot be forgotten here.
std::string Compilation::describeSettings() {
  OpPassManager passes;
  addPasses(passes);
  Target host = llvm::cantFail(Target::named("host"));
  std::string text;
  llvm::raw_string_ostream out(text);
  passes.printAsTextualPipeline(out);
  out << options.optimize << ' ' << host.triple.str() << ' ' << host.cpu << ' ' << host.features;
  return text;
}

static std::string interfaceOf(ModuleOp lowered) {
  OwningOpRef<ModuleOp> interface = lowered.cloneWithoutRegions();
  Block &body = interface->getBodyRegion().emplaceBlock();
  for (Operation &op : *lowered.getBody())
    if (op.hasAttr(kEntryAttr))
      body.push_back(op.cloneWithoutRegions());
  std::string bytecode;
  llvm::raw_string_ostream out(bytecode);
  std::ignore = writeBytecodeToFile(*interface, out);
  return bytecode;
}

FailureOr<std::string> Compilation::compileToObject(const CodeCache *cache) {
  CodeCache::Key key = cache ? cache->keyOf(*module, describeSettings()) : CodeCache::Key();
  if (std::optional<CodeCache::Entry> entry = cache ? cache->find(key) : std::nullopt) {
    module = parseSourceString<ModuleOp>(entry->interface,
                                         ParserConfig(&context, /*verifyAfterParse=*/false));
    if (!module)
      return failure();
    return std::move(entry->object);
  }

  // A program with warnings or remarks is compiled each time, so that it gives them each time.
  bool hasMessages = false;
  ScopedDiagnosticHandler notice(&context, [&](Diagnostic &) {
    hasMessages = true;
    return failure();
  });
  if (failed(lower()))
    return failure();
  leaveResourcesOut(*module);
  std::unique_ptr<LlvmProgram> program = translate();
  if (!program)
    return failure();
  TimingScope scope = timing.nest("Generate machine code");
  CodeCache::Entry entry{interfaceOf(*module),
                         std::string(program->emit(llvm::CodeGenFileType::ObjectFile))};
  if (cache && !hasMessages)
    cache->store(key, entry);
  return std::move(entry.object);
}

/// Such a flag asks to see the passes run.
static bool hasMlirFlag() {
  return llvm::any_of(llvm::cl::getRegisteredOptions(), [](auto &option) {
    return option.first.starts_with("mlir-") && option.second->getNumOccurrences() != 0;
  });
}

llvm::Expected<LoadedCode> Compilation::compileAndLoad(LoadOptions how) {
  std::optional<CodeCache> cache;
  if (how.usesCache && !(followsFlags && hasMlirFlag()))
    cache = CodeCache::open();
  FailureOr<std::string> object = compileToObject(cache ? &*cache : nullptr);
  if (failed(object))
    return reportedError();
  if (options.watch && !isWatched())
    return llvm::createStringError(
        "this program was lowered without the checker; give --check and --explain its source");
  if (llvm::Error error = Target::of(*module).checkHostCanRun())
    return error;
  TimingScope scope = timing.nest("Link machine code");
  llvm::Expected<LoadedCode::Data> weights = takeResources(*module);
  if (!weights)
    return weights.takeError();
  llvm::Expected<LoadedCode> code = LoadedCode::load(*object, std::move(*weights), how.tellsPerf);
  // This prints the `--mlir-timing` report, if it was asked for.
  scope.stop();
  timing.stop();
  timer.reset();
  return code;
}
