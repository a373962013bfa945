// From a source to a module: clang parses it, and each kernel is flattened and then translated.

#include "Flatten/Flatten.h"
#include "ParsedSource.h"
#include "Translate/Translator.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/Path.h"

using namespace piton;
using namespace piton::ascendc;

bool ascendc::isSourceName(StringRef name) {
  return llvm::is_contained({".cpp", ".cc", ".cxx", ".asc"},
                            llvm::sys::path::extension(name).lower());
}

static KernelSignature signatureOf(const Kernel &kernel) {
  KernelSignature signature;
  for (auto [position, parameter] : llvm::enumerate(kernel.parameters)) {
    if (parameter.kind == Parameter::StructByValue)
      signature.structsByValue.emplace_back(position,
                                            parameter.layout.getAs<IntegerAttr>("bytes").getInt());
    if (parameter.kind == Parameter::Pointer &&
        parameter.location.getName().strref().contains_insensitive("workspace"))
      signature.workspace = position;
  }
  return signature;
}

OwningOpRef<ModuleOp> ascendc::translate(llvm::MemoryBufferRef source, const Options &options,
                                         MLIRContext *context, raw_ostream &messages) {
  context->loadDialect<lt::LtDialect, func::FuncDialect, cf::ControlFlowDialect>();
  llvm::LLVMContext llvmContext;
  llvmContext.setDiscardValueNames(true);
  std::optional<ParsedSource> parsed = parse(source, options, llvmContext, context, messages);
  if (!parsed)
    return nullptr;

  OwningOpRef<ModuleOp> module =
      ModuleOp::create(FileLineColLoc::get(context, source.getBufferIdentifier(), 1, 1));
  (*module)->setAttr(kDeviceIdiomsAttr, UnitAttr::get(context));
  SymbolTable symbols(*module);
  Flattener flattener(*parsed->module);
  for (const Kernel &kernel : parsed->kernels) {
    llvm::Function &flat = flattener.flatten(*kernel.function, signatureOf(kernel));

    if (failed(Translator(kernel, parsed->bufferNames, flat, symbols).run()))
      return nullptr;
  }
  return succeeded(verify(*module)) ? std::move(module) : nullptr;
}
