// Compiles a module for the C API.

#include "Module.h"
#include "piton/Dialect/ND/IR/ProgramOps.h"
#include "piton/Driver/Source.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/thread.h"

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

bool PitonModule::compile(StringRef source, StringRef name, std::string &messages) {
  // MLIR recurses as deeply as a program nests, and the caller's stack may be small.
  constexpr unsigned kStackBytes = 256 << 20;
  std::optional<std::string> problem;
  llvm::thread(std::optional(kStackBytes), [&] {
    if (llvm::Error error = load(source, name))
      problem = llvm::toString(std::move(error));
  }).join();
  messages = std::exchange(rendered, "") +
             (problem.value_or("").empty() ? "" : "error: " + *problem + "\n");
  return !problem;
}
