// One source on its way to LLVM IR.

#include "piton/Driver/Compilation.h"
#include "SourceNames.h"

#include "piton/Dialect/LT/Transforms/Passes.h"
#include "piton/Dialect/ND/IR/NDDialect.h"

#include "mlir/Parser/Parser.h"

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

std::unique_ptr<LlvmProgram> Compilation::compile() {
  PassManager passes(&context);
  if (followsFlags && failed(applyPassManagerCLOptions(passes)))
    return nullptr;
  passes.enableTiming(timing);
  if (options.checker.severityOf("capacity") != runtime::Severity::Allowed)
    passes.addPass(lt::createWarnCapacityPass({options.checker.localBytes}));
  buildCpuPipeline(passes, options);
  return failed(passes.run(*module)) ? nullptr
                                     : LlvmProgram::translate(*module, options.optimize, timing);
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

llvm::Expected<LoadedCode> Compilation::load(LlvmProgram &program, bool tellPerf) {
  if (options.watch && !isWatched())
    return llvm::createStringError(
        "this program was lowered without the checker; give --check and --explain its source");
  if (llvm::Error error = Target::of(*module).checkHostCanRun())
    return error;
  TimingScope scope = timing.nest("Generate and link machine code");
  llvm::Expected<LoadedCode> code =
      LoadedCode::load(program.emit(llvm::CodeGenFileType::ObjectFile), tellPerf);
  // This prints the `--mlir-timing` report, if it was asked for.
  scope.stop();
  timing.stop();
  timer.reset();
  return code;
}
