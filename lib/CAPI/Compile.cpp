// Runs the compiler for the C API.

#include "Module.h"
#include "Variables.h"
#include "piton/Driver/Source.h"
#include "piton/Runtime/FloatMode.h"

#include "mlir/Support/DebugStringHelper.h"

#include <pthread.h>

using namespace piton;

PitonModule::PitonModule(const PitonOptions &options, const runtime::CheckOptions &checker,
                         bool explains)
    : threads(options.threads > 0 ? options.threads : runtime::availableThreads()),
      compilation({.optimize = options.plain == 0,
                   .watch = checker.checks || explains,
                   .pollsForStop = true,
                   .checker = checker},
                  renderer, false),
      converter(compilation.getContext()) {}

llvm::Error PitonModule::load(StringRef source, StringRef name, const SourceOptions &how) {
  if (llvm::Error error = how.checkFor(name))
    return error;
  if (failed(compilation.parse(
          prepareSource(llvm::MemoryBuffer::getMemBufferCopy(source, name), renderer), how.cpp)))
    return reportedError();
  ModuleOp module = compilation.getModule();
  if (llvm::Error error = how.markOutputs(module))
    return error;
  SymbolTable symbols(module);
  module.getContext()->loadDialect<func::FuncDialect>();
  for (Operation *variable : capi::findVariables(module)) {
    Variable &added = variables.emplace_back();
    added.name = SymbolTable::getSymbolName(variable).str();
    added.read.entry.name = capi::addAccessor(variable, false, symbols);
    added.write.entry.name = capi::addAccessor(variable, true, symbols);
  }
  launchers.hasState = !variables.empty();
  if (llvm::Error error = compilation.compileAndLoad({}).moveInto(code))
    return error;

  for (const EntryPoint &entry : findEntryPoints(compilation.getModule())) {
    PitonFunction function{this, entry, nullptr, debugString(entry.type), {}};
    if (llvm::Error error = code->lookup(entry.symbol).moveInto(function.code))
      return error;
    for (auto [type, argument] : llvm::zip_equal(entry.type.getInputs(), entry.arguments))
      function.elements.push_back(argument.takesBytes ? "bytes"
                                                      : debugString(getElementTypeOrSelf(type)));
    auto variable = llvm::find_if(variables, [&](const Variable &one) {
      return one.read.entry.name == entry.name || one.write.entry.name == entry.name;
    });
    if (variable == variables.end()) {
      functions.push_back(function);
      continue;
    }
    function.entry.name = "@" + variable->name;
    (entry.type.getNumInputs() == 0 ? variable->read : variable->write) = function;
  }
  isWatched = compilation.isWatched();
  compilation.dropModule();
  return llvm::Error::success();
}

/// MLIR recurses as deeply as a program nests, and the caller's stack may be small. Under a limit
/// on address space, a smaller stack has to do.
static void runOnLargeStack(function_ref<void()> work) {
  auto start = [](void *given) -> void * {
    (*static_cast<function_ref<void()> *>(given))();
    return nullptr;
  };
  for (size_t mebibytes : {256, 16}) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, mebibytes << 20);
    pthread_t thread;
    int status = pthread_create(&thread, &attributes, start, &work);
    pthread_attr_destroy(&attributes);
    if (status == 0) {
      pthread_join(thread, nullptr);
      return;
    }
  }
  work();
}

bool PitonModule::compile(StringRef source, StringRef name, const SourceOptions &how,
                          std::string &messages) {
  std::optional<std::string> problem;
  runOnLargeStack([&] {
    // Folding computes too.
    runtime::DefaultFloatMode floatMode;
    if (llvm::Error error = load(source, name, how))
      problem = llvm::toString(std::move(error));
  });
  messages = std::exchange(rendered, "") +
             (problem.value_or("").empty() ? "" : "error: " + *problem + "\n");
  return !problem;
}

std::optional<std::string> capi::generate(StringRef source, bool asAscendC,
                                          const DeviceOptions &device, std::string &messages) {
  std::optional<std::string> text;
  messages.clear();
  llvm::raw_string_ostream renderer(messages);
  runOnLargeStack([&] {
    runtime::DefaultFloatMode floatMode;
    Compilation compilation({}, renderer, /*followsFlags=*/false);
    if (failed(compilation.parse(
            prepareSource(llvm::MemoryBuffer::getMemBufferCopy(source, "<source>"), renderer))))
      return;
    if (asAscendC) {
      text = compilation.writeAscendC(device);
    } else if (succeeded(compilation.generateKernels(device))) {
      llvm::raw_string_ostream out(text.emplace());
      compilation.getModule().print(out, OpPrintingFlags().printNameLocAsPrefix());
    }
  });
  return text;
}
