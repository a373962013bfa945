// Answers a front end's questions about one op.

#include "Infer.h"
#include "piton/Conversion/Connectivity.h"
#include "piton/Dialect/ND/IR/Inference.h"
#include "piton/Dialect/ND/IR/ProgramOps.h"
#include "piton/Driver/Pipeline.h"
#include "piton/Runtime/FloatMode.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

namespace piton::capi {

/// A context is slow to make, but keeps every type and constant that it has seen.
static MLIRContext &recentContext() {
  constexpr int kQueriesPerContext = 2000;
  static thread_local std::unique_ptr<MLIRContext> context;
  static thread_local int queries = 0;
  if (queries++ % kQueriesPerContext == 0) {
    DialectRegistry registry;
    registerDialects(registry);
    context = std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
    context->printOpOnDiagnostic(false);
  }
  return *context;
}

static Operation *findQueriedOp(ModuleOp module) {
  auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
  if (functions.empty() || functions.back().empty() || functions.back().front().empty())
    return nullptr;
  Operation *op = functions.back().front().back().getPrevNode();
  return isa_and_present<nd::Operator>(op) && op->getNumRegions() == 0 ? op : nullptr;
}

static LogicalResult describeGradient(ModuleOp module, Operation *op, raw_ostream &answer) {
  SmallVector<Type> types(op->getResultTypes());
  if (failed(verify(module)))
    return failure();
  FailureOr<SmallVector<bool>> connected = nd::findConnectedSources(module);
  if (failed(connected))
    return failure();
  for (auto [type, isConnected] : llvm::zip(types, *connected))
    (isConnected ? answer << type : answer << "none") << '\n';
  return success();
}

static LogicalResult describeResults(Operation *op, raw_ostream &answer) {
  for (Operation &earlier : llvm::make_range(op->getBlock()->begin(), op->getIterator()))
    if (failed(verify(&earlier)))
      return failure();
  FailureOr<SmallVector<nd::InferredResult>> results = nd::inferFromContents(op);
  if (failed(results))
    return failure();
  for (auto &[type, elements] : *results) {
    answer << type << (elements.empty() ? "" : " =");
    for (std::optional<int64_t> element : elements)
      answer << ' ' << (element ? std::to_string(*element) : "?");
    answer << '\n';
  }
  return success();
}

std::optional<std::string> inferResults(StringRef source, std::string &messages) {
  runtime::DefaultFloatMode floatMode;
  MLIRContext &context = recentContext();
  messages.clear();
  llvm::raw_string_ostream errors(messages);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(source, "<query>"), SMLoc());
  SourceMgrDiagnosticHandler diagnostics(sources, &context, errors);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(sources, ParserConfig(&context, /*verifyAfterParse=*/false));
  if (!module)
    return std::nullopt;
  Operation *op = findQueriedOp(*module);
  if (!op) {
    errors << "error: a query is a function with an nd op, without regions, ahead of its return\n";
    return std::nullopt;
  }
  std::string text;
  llvm::raw_string_ostream answer(text);
  if (failed(isa<nd::GradientOp>(op) ? describeGradient(*module, op, answer)
                                     : describeResults(op, answer)))
    return std::nullopt;
  return text;
}

} // namespace piton::capi
