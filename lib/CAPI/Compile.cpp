// Compiles a module for the C API.

#include "Module.h"
#include "piton/Dialect/ND/IR/ProgramOps.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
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

/// Adds a function that reads an `nd.variable` or a `memref.global`, or one that sets it, and gives
/// its name.
static std::string addAccessor(Operation *variable, bool writes, SymbolTable &symbols) {
  ImplicitLocOpBuilder builder(variable->getLoc(), variable->getContext());
  auto global = dyn_cast<memref::GlobalOp>(variable);
  SmallVector<Type> none,
      type = {global ? Type(global.getType()) : Type(cast<nd::VariableOp>(variable).getType())};
  auto function =
      func::FuncOp::create(builder.getLoc(), "piton.variable",
                           builder.getFunctionType(writes ? type : none, writes ? none : type));
  builder.setInsertionPointToStart(function.addEntryBlock());
  Operation *access = nullptr;
  if (global) {
    access = memref::GetGlobalOp::create(builder, global.getType(), global.getSymName());
    if (writes)
      access = memref::CopyOp::create(builder, function.getArgument(0), access->getResult(0));
  } else {
    access = builder.OpBuilder::create(
        builder.getLoc(), builder.getStringAttr(writes ? "nd.assign" : "nd.read"),
        function.getArguments(), function.getResultTypes(),
        builder.getNamedAttr("variable", FlatSymbolRefAttr::get(variable)));
  }
  func::ReturnOp::create(builder, access->getResults());
  return symbols.insert(function).str();
}

/// What keeps its contents from call to call.
static SmallVector<Operation *> findVariables(ModuleOp module) {
  DenseSet<StringRef> written;
  module.walk([&](memref::GetGlobalOp use) {
    if (!written.contains(use.getName()) && mayBeWritten(use))
      written.insert(use.getName());
  });
  SmallVector<Operation *> found;
  llvm::append_range(found, module.getOps<nd::VariableOp>());
  // Once a program is guarded, only the compiler's own globals are still constant.
  for (auto global : module.getOps<memref::GlobalOp>())
    if (written.contains(global.getSymName()) &&
        !(global.getConstant() && module->hasAttr(kGuardedAttr)))
      found.push_back(global);
  return found;
}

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
  for (Operation *variable : findVariables(module)) {
    Variable &added = variables.emplace_back();
    added.name = SymbolTable::getSymbolName(variable).str();
    added.read.entry.name = addAccessor(variable, false, symbols);
    added.write.entry.name = addAccessor(variable, true, symbols);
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
