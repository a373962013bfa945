// Compiles the device code of a source to LLVM IR, and leaves its host code unread.

#include "../Flatten/Flatten.h"
#include "../Recorded.h"
#include "Compiler.h"
#include "Signatures.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Lookup.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfo.h"

using namespace piton;
using namespace piton::ascendc;

static constexpr StringLiteral kInstancePrefix = "pitonInstance";

namespace {

/// One run of clang.
struct Attempt {
  const Options &options;
  MLIRContext *context;
  /// Where the functions lie that kernels call although they lack `__aicore__`. A run may find
  /// more.
  llvm::StringSet<> alsoNeeded = {};
  ParsedSource parsed = {};
};

/// Finds the names of `piton_last_resort`; see environment.h.
class LastResort : public clang::ExternalSemaSource {
  bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override {
    clang::ASTContext &ast = result.getSema().getASTContext();
    auto *names = findGlobal<clang::NamespaceDecl>(ast, "piton_last_resort");
    if (!names || result.isForRedeclaration() ||
        result.getLookupKind() != clang::Sema::LookupOrdinaryName)
      return false;
    for (clang::NamedDecl *found : names->lookup(result.getLookupName()))
      result.addDecl(found);
    return !result.empty();
  }
};

class DeviceCode : public clang::MultiplexConsumer {
public:
  DeviceCode(std::unique_ptr<clang::CodeGenerator> generator, Attempt &attempt)
      : MultiplexConsumer(std::move(generator)), attempt(attempt) {}

  void InitializeSema(clang::Sema &sema) override {
    sema.addExternalSource(llvm::makeIntrusiveRefCnt<LastResort>());
  }

  /// Host code may hold launches, and use libraries that are not there.
  bool shouldSkipFunctionBody(clang::Decl *declaration) override {
    const clang::FunctionDecl *function = declaration->getAsFunction();
    return function && !isInSystemHeader(*function) && !isAnnotated(*function, "aicore") &&
           !isAnnotated(*function, "global") && !attempt.alsoNeeded.contains(placeOf(*function));
  }

  /// The host's calling convention would pack a small struct into integers and vectors.
  void HandleTagDeclDefinition(clang::TagDecl *declaration) override {
    if (auto *record = dyn_cast<clang::RecordDecl>(declaration))
      record->setArgPassingRestrictions(clang::RecordArgPassingKind::CanNeverPassInRegs);
    MultiplexConsumer::HandleTagDeclDefinition(declaration);
  }

  void HandleTranslationUnit(clang::ASTContext &ast) override {
    MultiplexConsumer::HandleTranslationUnit(ast);
    if (ast.getDiagnostics().hasErrorOccurred())
      return;
    Signatures signatures = findSignatures(ast, attempt.context);
    if (ast.getDiagnostics().hasErrorOccurred())
      return;
    attempt.parsed = {nullptr, {}, std::move(signatures.bufferNames)};
    chooseKernels(signatures, ast);
    for (const Kernel &kernel : attempt.parsed.kernels)
      for (llvm::GlobalValue *used : globalsUsedBy(*kernel.function))
        if (const clang::FunctionDecl *function = functionOf(*used))
          needIfSkipped(*function);
    for (llvm::Function &function : *generator().GetModule())
      if (const clang::FunctionDecl *source = functionOf(function);
          source && isInSystemHeader(*source))
        adoptLibraryFunction(function);
    attempt.parsed.module = generator().ReleaseModule();
  }

private:
  clang::CodeGenerator &generator() { return static_cast<clang::CodeGenerator &>(*Consumers[0]); }

  const clang::FunctionDecl *functionOf(const llvm::GlobalValue &global) {
    return dyn_cast_if_present<clang::FunctionDecl>(
        generator().GetDeclForMangledName(global.getName()));
  }

  static std::string placeOf(const clang::FunctionDecl &function) {
    return function.getLocation().printToString(function.getASTContext().getSourceManager());
  }

  void needIfSkipped(const clang::FunctionDecl &function) {
    const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
    for (const clang::FunctionDecl *one : (pattern ? pattern : &function)->redecls())
      if (one->hasSkippedBody())
        attempt.alsoNeeded.insert(placeOf(*one));
  }

  static void adoptLibraryFunction(llvm::Function &function) {
    llvm::stripDebugInfo(function);
    if (function.getName().starts_with("_ZN12piton_detail2opI"))
      markAsRecording(function);
  }

  /// The kernel that `parse` has had instantiated under this name, if any.
  const clang::Decl *instanceAt(size_t position, clang::ASTContext &ast) {
    auto *pointer = findGlobal<clang::VarDecl>(ast, (kInstancePrefix + Twine(position)).str());
    const clang::APValue *value = pointer ? pointer->evaluateValue() : nullptr;
    return value && value->isLValue() ? value->getLValueBase().dyn_cast<const clang::ValueDecl *>()
                                      : nullptr;
  }

  void chooseKernels(Signatures &signatures, clang::ASTContext &ast) {
    const std::vector<std::string> &wanted = attempt.options.kernels;
    std::vector<Kernel> all, &chosen = attempt.parsed.kernels;
    for (auto &[function, kernel] : signatures.kernels) {
      kernel.function = generator().GetModule()->getFunction(
          generator().GetMangledName(clang::GlobalDecl(function)));
      if (!kernel.function || kernel.function->isDeclaration())
        continue;
      for (auto [position, name] : llvm::enumerate(wanted))
        if (const clang::Decl *instance = instanceAt(position, ast);
            instance && instance->getCanonicalDecl() == function->getCanonicalDecl())
          kernel.name = name;
      all.push_back(kernel);
      if (wanted.empty() || llvm::is_contained(wanted, kernel.name))
        chosen.push_back(kernel);
    }
    std::string problem = findProblem(all, signatures.templates);
    clang::DiagnosticsEngine &diagnostics = ast.getDiagnostics();
    const clang::SourceManager &sources = ast.getSourceManager();
    if (!problem.empty())
      diagnostics.Report(sources.getLocForStartOfFile(sources.getMainFileID()),
                         diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
          << problem;
  }

  std::string findProblem(ArrayRef<Kernel> all, ArrayRef<std::string> templates) const {
    auto names = llvm::map_to_vector(all, [](const Kernel &kernel) { return kernel.name; });
    for (const Kernel &kernel : attempt.parsed.kernels)
      if (llvm::count(names, kernel.name) > 1)
        return "two kernels are called '" + kernel.name + "'; give each a name of its own";
    std::string choices =
        names.empty() ? "" : "; its kernels are '" + llvm::join(names, "', '") + "'";
    if (!templates.empty())
      choices += "; for a template, name an instance, such as '" + templates[0] + "<half>'";
    for (const std::string &name : attempt.options.kernels)
      if (!llvm::is_contained(names, name))
        return (Twine("this file has no kernel '") + name + "'" + choices).str();
    return names.empty() ? "this file has no __global__ function to run" + choices : "";
  }

  Attempt &attempt;
};

} // namespace

std::optional<ParsedSource> ascendc::parse(llvm::MemoryBufferRef source, const Options &options,
                                           llvm::LLVMContext &llvmContext, MLIRContext *context,
                                           raw_ostream &messages) {
  std::optional<std::string> prelude = tilingPrelude(source.getBuffer(), options, messages);
  if (!prelude)
    return std::nullopt;
  std::string text = source.getBuffer().str();
  for (auto [position, name] : llvm::enumerate(options.kernels))
    if (StringRef(name).contains('<'))
      text += llvm::formatv("\n\n# 1 \"<entry>\"\nconstexpr auto {0}{1} = &{2};\n", kInstancePrefix,
                            position, name);

  Attempt attempt{options, context};
  auto makeConsumer = [&](clang::CompilerInstance &compiler) {
    return std::make_unique<DeviceCode>(clang::CreateLLVMCodeGen(compiler, "kernels", llvmContext),
                                        attempt);
  };
  size_t needed = 0;
  do {
    needed = attempt.alsoNeeded.size();
    if (!runClang({text, source.getBufferIdentifier()}, *prelude, options, messages, makeConsumer))
      return std::nullopt;
  } while (attempt.alsoNeeded.size() > needed);
  return std::move(attempt.parsed);
}
