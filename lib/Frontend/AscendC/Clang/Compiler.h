// Runs clang as the device's compiler would run.
#pragma once

#include "piton/Frontend/AscendC/Frontend.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace piton::ascendc {

using ConsumerFactory =
    function_ref<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance &)>;

/// Parses a source, after environment.h and then `prelude`. Gives whether it had no errors. The
/// consumer is asked which function bodies to skip.
bool runClang(llvm::MemoryBufferRef source, StringRef prelude, const Options &options,
              raw_ostream &messages, ConsumerFactory makeConsumer);

/// Whether any declaration of this one has `__attribute__((annotate(text)))`.
bool isAnnotated(const clang::Decl &declaration, StringRef text);
bool isInSystemHeader(const clang::Decl &declaration);

/// What the global namespace declares under this name, or null.
template <typename Declaration>
Declaration *findGlobal(clang::ASTContext &ast, StringRef name) {
  return ast.getTranslationUnitDecl()->lookup(&ast.Idents.get(name)).find_first<Declaration>();
}

/// The source that stands for `--tiling`, to go ahead of a kernel. Gives nothing after an error.
std::optional<std::string> tilingPrelude(StringRef kernelText, const Options &options,
                                         raw_ostream &messages);

} // namespace piton::ascendc
