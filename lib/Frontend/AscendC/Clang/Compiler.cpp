// Runs clang as the device's compiler would run.

#include "Compiler.h"

#include "clang/AST/Attr.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnostic.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <dlfcn.h>
#include <link.h>

using namespace piton;
using namespace piton::ascendc;

/// Under the prefix that this tool or library lies in.
static std::string dataFolder() {
  Dl_info symbol = {};
  link_map *object = nullptr;
  auto *self = reinterpret_cast<void *>(&dataFolder);
  dladdr1(self, &symbol, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP);
  SmallString<128> path;
  std::ignore = llvm::sys::fs::real_path(*object->l_name ? object->l_name : "/proc/self/exe", path);
  return (llvm::sys::path::parent_path(llvm::sys::path::parent_path(path)) + "/share/piton").str();
}

/// What to add to an error that may mean that Piton lacks an API, or that a flag is missing.
static std::string hintFor(StringRef error, function_ref<bool(StringRef)> isApi) {
  static const llvm::Regex overload("^no matching function for call to '([^']+)'");
  static const llvm::Regex typeMacro("(identifier|type name) '((ORIG_)?DTYPE_[A-Za-z0-9_]+)'");
  static const llvm::Regex compared("^'(ORIG_)?((DTYPE|FORMAT)_[A-Za-z0-9_]+)' is not defined");
  static const llvm::Regex member("^no [a-z ]+ named '([^']+)' in (namespace )?'(AscendC|matmul)");
  static const llvm::Regex bare(
      "^(use of undeclared identifier|unknown type name|no template "
      "named) '([A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*|[A-Z_]*_OBJ|matmul|"
      "block_(idx|num)|[gs]et_[a-z_]+|v(add|sub|mul|div|conv)[a-z0-9_]*)'");
  SmallVector<StringRef, 4> parts;
  if (typeMacro.match(error, &parts))
    return ("; the build defines it, so add a flag such as -D" + parts[2] + "=half").str();
  if (compared.match(error, &parts))
    return ("; the build defines it, so add a flag such as -D" + parts[2] +
            (parts[3] == "FORMAT" ? "=FORMAT_ND" : "=half"))
        .str();
  if (overload.match(error, &parts) && isApi(parts[1]))
    return "; if Ascend C has this overload, it is missing from Piton";
  if (error.ends_with("' file not found"))
    return "; give its folder with -I";
  StringRef name = member.match(error, &parts) ? parts[1]
                   : bare.match(error, &parts) ? parts[2]
                                               : "";
  if (name.empty())
    return "";
  return (Twine(error.ends_with("?") ? " If" : "; if") + " Ascend C has '" + name +
          "', it is missing from Piton")
      .str();
}

namespace {

/// Prints as clang does, but for the hints.
class Printer : public clang::DiagnosticConsumer {
public:
  explicit Printer(raw_ostream &out) : out(out) {}

  void BeginSourceFile(const clang::LangOptions &language, const clang::Preprocessor *) override {
    text.emplace(out, language, style);
  }
  void EndSourceFile() override { text.reset(); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    if (level >= clang::DiagnosticsEngine::Error)
      message += hintFor(message, [&](StringRef name) { return isApi(name); });
    if (!text || diagnostic.getLocation().isInvalid()) {
      clang::TextDiagnostic::printDiagnosticLevel(out, level, false);
      out << message << '\n';
      return;
    }
    text->emitDiagnostic(
        clang::FullSourceLoc(diagnostic.getLocation(), diagnostic.getSourceManager()), level,
        message, diagnostic.getRanges(), diagnostic.getFixItHints());
  }

  clang::DiagnosticOptions style;
  clang::CompilerInstance *compiler = nullptr;

private:
  bool isApi(StringRef name) const {
    clang::ASTContext &ast = compiler->getASTContext();
    auto *api = findGlobal<clang::NamespaceDecl>(ast, "AscendC");
    return api && !api->lookup(&ast.Idents.get(name)).empty();
  }
  raw_ostream &out;
  std::optional<clang::TextDiagnostic> text;
};

/// Kernels define these for the vendor's two compilers, as in `#define __aicore__ [aicore]`.
class KeepQualifiers : public clang::PPCallbacks {
public:
  explicit KeepQualifiers(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void MacroDefined(const clang::Token &token, const clang::MacroDirective *directive) override {
    clang::IdentifierInfo *name = token.getIdentifierInfo();
    if (!llvm::is_contained({"__aicore__", "__global__", "__gm__", "__ubuf__"}, name->getName()))
      return;
    clang::MacroInfo *&own = definitions[name];
    if (own)
      preprocessor.appendDefMacroDirective(name, own, token.getLocation());
    else if (preprocessor.getSourceManager().isInSystemHeader(token.getLocation()))
      own = preprocessor.getMacroInfo(name);
  }

private:
  clang::Preprocessor &preprocessor;
  DenseMap<clang::IdentifierInfo *, clang::MacroInfo *> definitions;
};

class Action : public clang::ASTFrontendAction {
public:
  Action(StringRef prelude, ConsumerFactory makeConsumer)
      : prelude(prelude), makeConsumer(makeConsumer) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<KeepQualifiers>(preprocessor));
    preprocessor.setPredefines(preprocessor.getPredefines() + "#include <piton/environment.h>\n" +
                               prelude.str());
    return makeConsumer(compiler);
  }

  StringRef prelude;
  ConsumerFactory makeConsumer;
};

} // namespace

static std::unique_ptr<clang::CompilerInvocation> invocationFor(Printer &printer) {
  std::string headers = dataFolder() + "/ascendc";
  clang::CreateInvocationOptions how;
  how.Diags = clang::CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(),
                                                         printer.style, &printer, false);
  return clang::createInvocation(
      {
#include "piton/Frontend/AscendC/ClangDriver.inc"
          , "-xc++", "-", "-std=gnu++17", "-isystem", headers.c_str(),
          // No warnings, but errors for what would silently run other code than on the device.
          "-Wno-everything", "-Werror=return-mismatch", "-Werror=non-pod-varargs",
          "-Wundef-prefix=ORIG_DTYPE_,FORMAT_", "-Werror=undef-prefix",
          // As on the device: no run-time library, and each operation rounds by itself.
          "-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-fno-stack-protector",
          "-fsigned-char", "-fno-math-errno", "-ffp-contract=off", "-fexcess-precision=16",
          "-gline-tables-only", "-gcolumn-info", "-fdebug-compilation-dir=.",
          // What C++ leaves undefined must not reach LLVM's passes so; see Flatten/Checks.cpp.
          "-ftrivial-auto-var-init=zero", "-fno-delete-null-pointer-checks", "-fno-finite-loops",
          "-ftrivial-auto-var-init-max-size=67108864", "-fstrict-flex-arrays=3",
          "-fsanitize-minimal-runtime", "-fno-sanitize-recover=all",
          "-fsanitize=array-bounds,integer-divide-by-zero,shift-exponent,return"},
      how);
}

/// A wheel carries the standard headers, in numbered folders. They come ahead of the machine's own.
static void useCarriedHeaders(clang::HeaderSearchOptions &search) {
  constexpr int kMostFolders = 10;
  // The first entry is that of the Ascend C headers.
  for (int number : llvm::reverse(llvm::seq(kMostFolders)))
    if (std::string folder = dataFolder() + "/system/" + std::to_string(number);
        llvm::sys::fs::is_directory(folder))
      search.UserEntries.insert(search.UserEntries.begin() + 1,
                                {folder, clang::frontend::System, false, true});
}

/// With `DTYPE_X=half`, the vendor's build defines `ORIG_DTYPE_X=DT_FLOAT16` for use in `#if`.
static std::string typeNumberMacro(StringRef macro) {
  auto [name, type] = macro.split('=');
  StringRef bare = type.substr(0, type.find("_t"));
  StringRef number = llvm::StringSwitch<StringRef>(type)
                         .Case("float", "FLOAT")
                         .Cases({"half", "float16_t"}, "FLOAT16")
                         .Case("bfloat16_t", "BF16")
                         .Cases({"int", "int32_t"}, "INT32")
                         .Cases({"double", "bool"}, type)
                         .Cases({"int8_t", "int16_t", "int64_t"}, bare)
                         .Cases({"uint8_t", "uint16_t", "uint32_t", "uint64_t"}, bare)
                         .Default("");
  if (!name.starts_with("DTYPE_") || number.empty())
    return "";
  return ("ORIG_" + name + "=DT_" + number.upper()).str();
}

bool ascendc::runClang(llvm::MemoryBufferRef source, StringRef prelude, const Options &options,
                       raw_ostream &messages, ConsumerFactory makeConsumer) {
  Printer printer(messages);
  std::shared_ptr<clang::CompilerInvocation> invocation = invocationFor(printer);
  if (!invocation)
    return false;
  StringRef name = source.getBufferIdentifier();
  clang::FrontendOptions &frontend = invocation->getFrontendOpts();
  frontend.Inputs = {clang::FrontendInputFile(name, clang::Language::CXX)};
  frontend.SkipFunctionBodies = true;
  frontend.DisableFree = false;
  invocation->getCodeGenOpts().DisableFree = false;
  useCarriedHeaders(invocation->getHeaderSearchOpts());
  invocation->getPreprocessorOpts().addRemappedFile(
      name, llvm::MemoryBuffer::getMemBufferCopy(source.getBuffer(), name).release());
  for (const std::string &macro : options.macros)
    if (std::string number = typeNumberMacro(macro); !number.empty())
      invocation->getPreprocessorOpts().addMacroDef(number);
  for (const std::string &macro : options.macros)
    invocation->getPreprocessorOpts().addMacroDef(macro);
  invocation->getPreprocessorOpts().addMacroDef(
      llvm::formatv("TILING_KEY_VAR={0}ULL", options.tilingKey).str());
  for (const std::string &folder : options.includeFolders)
    invocation->getHeaderSearchOpts().AddPath(folder, clang::frontend::Angled, false, true);

  printer.style = invocation->getDiagnosticOpts();
  printer.style.ShowColors = false;
  clang::CompilerInstance compiler(invocation);
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
  compiler.setVerboseOutputStream(llvm::nulls());
  Action action(prelude, makeConsumer);
  printer.compiler = &compiler;
  if (!compiler.ExecuteAction(action))
    return false;
  clang::SourceManager &sources = compiler.getSourceManager();
  for (auto file = sources.fileinfo_begin(); options.filesRead && file != sources.fileinfo_end();
       ++file)
    options.filesRead->insert(file->first.getName().str());
  return true;
}

bool ascendc::isAnnotated(const clang::Decl &declaration, StringRef text) {
  return llvm::any_of(declaration.redecls(), [&](const clang::Decl *one) {
    return llvm::any_of(one->specific_attrs<clang::AnnotateAttr>(),
                        [&](auto *attribute) { return attribute->getAnnotation() == text; });
  });
}

bool ascendc::isInSystemHeader(const clang::Decl &declaration) {
  const clang::SourceManager &sources = declaration.getASTContext().getSourceManager();
  return sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
}
