// Compiles a module for the C API.

#include "Module.h"
#include "piton/Dialect/ND/IR/ProgramOps.h"
#include "piton/Dialect/Piton/IR/PitonOps.h"
#include "piton/Driver/Source.h"

#include "mlir/Support/DebugStringHelper.h"

#include <pthread.h>

using namespace piton;

PitonModule::PitonModule(const PitonOptions &options)
    : threads(options.threads > 0 ? options.threads : runtime::availableThreads()),
      compilation(
          {.optimize = options.plain == 0, .watch = options.check != 0, .pollsForStop = true},
          renderer, false),
      converter(compilation.getContext()) {}

/// Adds a function that reads the variable, or one that assigns it, and gives its name.
static std::string addAccessor(nd::VariableOp variable, bool writes, SymbolTable &symbols) {
  OpBuilder builder(variable.getContext());
  SmallVector<Type> tensor = {variable.getType()}, none;
  auto function =
      func::FuncOp::create(variable.getLoc(), "piton.variable",
                           builder.getFunctionType(writes ? tensor : none, writes ? none : tensor));
  builder.setInsertionPointToStart(function.addEntryBlock());
  Operation *access =
      builder.create(variable.getLoc(), builder.getStringAttr(writes ? "nd.assign" : "nd.read"),
                     function.getArguments(), function.getResultTypes(),
                     builder.getNamedAttr("variable", FlatSymbolRefAttr::get(variable)));
  func::ReturnOp::create(builder, variable.getLoc(), access->getResults());
  return symbols.insert(function).str();
}

static bool mayWriteGlobal(ModuleOp module, const SymbolTable &symbols) {
  return module
      .walk([&](memref::GetGlobalOp use) {
        auto global = symbols.lookup<memref::GlobalOp>(use.getName());
        return WalkResult(success((global && global.getConstant()) || !mayBeWritten(use)));
      })
      .wasInterrupted();
}

llvm::Error PitonModule::load(StringRef source, StringRef name) {
  auto reported = [] { return llvm::createStringError(""); };
  if (failed(compilation.parse(prepareSource(source, name, renderer))))
    return reported();
  ModuleOp module = compilation.getModule();
  SymbolTable symbols(module);
  module.getContext()->loadDialect<func::FuncDialect>();
  for (nd::VariableOp variable : llvm::to_vector(module.getOps<nd::VariableOp>())) {
    Variable &added = variables.emplace_back();
    added.name = variable.getSymName();
    added.read.entry.name = addAccessor(variable, false, symbols);
    added.write.entry.name = addAccessor(variable, true, symbols);
  }
  launchers.hasState = !variables.empty() || mayWriteGlobal(module, symbols);
  std::unique_ptr<LlvmProgram> program = compilation.compile();
  if (!program)
    return reported();
  if (llvm::Error error = compilation.load(*program, false).moveInto(code))
    return error;

  for (const EntryPoint &entry : findEntryPoints(module)) {
    PitonFunction function{this, entry, nullptr, debugString(entry.type), {}};
    if (llvm::Error error = code->lookup(entry.symbol).moveInto(function.code))
      return error;
    for (Type type : entry.type.getInputs())
      function.elements.push_back(debugString(getElementTypeOrSelf(type)));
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

bool PitonModule::compile(StringRef source, StringRef name, std::string &messages) {
  std::optional<std::string> problem;
  runOnLargeStack([&] {
    if (llvm::Error error = load(source, name))
      problem = llvm::toString(std::move(error));
  });
  messages = std::exchange(rendered, "") +
             (problem.value_or("").empty() ? "" : "error: " + *problem + "\n");
  return !problem;
}
