// Turns the host's tiling header into the plain structs that a kernel sees. As on the device,
// nothing else of that header reaches the kernel.

#include "Compiler.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace piton;
using namespace piton::ascendc;

/// The op `ScatterMean` has the kernel `scatter_mean`, and this makes the two names one.
static std::string plainLetters(StringRef text) {
  std::string plain = text.lower();
  std::erase_if(plain, [](char letter) { return letter == '_' || llvm::isSpace(letter); });
  return plain;
}

namespace {

class StructPrinter : public clang::ASTConsumer, clang::DynamicRecursiveASTVisitor {
public:
  StructPrinter(StringRef kernelText, const Options &options, std::string &text)
      : kernelNames(plainLetters(options.kernels.empty() ? kernelText.str()
                                                         : "void" + options.kernels[0] + "(")),
        key(options.tilingKey), out(text) {}

  bool shouldSkipFunctionBody(clang::Decl *declaration) override { return true; }

  void HandleTranslationUnit(clang::ASTContext &context) override {
    for (clang::Decl *declaration : context.getTranslationUnitDecl()->decls())
      if (!isInSystemHeader(*declaration))
        TraverseDecl(declaration);
    for (const clang::RecordDecl *record : defined)
      print(*record);
    if (const clang::RecordDecl *chosen = choose())
      out << "using PitonTilingData = " << chosen->getName() << ";\n";
  }

private:
  bool VisitRecordDecl(clang::RecordDecl *record) override {
    if (record->isThisDeclarationADefinition() && isAnnotated(*record, "tiling"))
      defined.push_back(record);
    return true;
  }

  bool VisitTypeAliasDecl(clang::TypeAliasDecl *alias) override {
    if (isAnnotated(*alias, "registered"))
      registered.emplace_back(alias->getName().drop_front(StringRef("PitonTilingOf").size()),
                              alias->getUnderlyingType()->getAsRecordDecl());
    return true;
  }

  /// The kernel does not see the host's enums, so it gets their integers.
  static clang::QualType withoutEnums(clang::QualType type, clang::ASTContext &context) {
    if (const clang::ConstantArrayType *array = context.getAsConstantArrayType(type))
      return context.getConstantArrayType(withoutEnums(array->getElementType(), context),
                                          array->getSize(), nullptr, array->getSizeModifier(), 0);
    const clang::EnumDecl *enumeration = type->getAsEnumDecl();
    return enumeration ? enumeration->getIntegerType().getCanonicalType() : type;
  }

  void print(const clang::RecordDecl &record) {
    if (isInSystemHeader(record) || !printed.insert(&record).second)
      return;
    clang::ASTContext &context = record.getASTContext();
    clang::PrintingPolicy policy = context.getPrintingPolicy();
    policy.SuppressScope = true;
    std::string fields;
    llvm::raw_string_ostream line(fields);
    for (const clang::FieldDecl *field : record.fields()) {
      clang::QualType type = field->getType().getCanonicalType();
      if (const clang::RecordDecl *inner = context.getBaseElementType(type)->getAsRecordDecl()) {
        nested.insert(inner);
        print(*inner);
      }
      withoutEnums(type, context).print(line, policy, field->getName());
      line << "; ";
    }
    out << "struct " << record.getName() << " { " << fields << "};\n";
  }

  /// A header may serve several ops. One that is registered as NAME_KEY has its struct for that
  /// key.
  const clang::RecordDecl *choose() const {
    SmallVector<const clang::RecordDecl *> forKey, forKernel, general;
    for (auto [op, record] : registered) {
      uint64_t suffix = key;
      bool hasKey = !op.rsplit('_').second.getAsInteger(10, suffix);
      std::string name = plainLetters(hasKey ? op.rsplit('_').first : op);
      bool isKernel = StringRef(kernelNames).contains("void" + name + "(");
      if (hasKey && suffix == key)
        forKey.insert(isKernel ? forKey.begin() : forKey.end(), record);
      else if (!hasKey)
        (isKernel ? forKernel : general).push_back(record);
    }
    if (!forKey.empty() || !forKernel.empty())
      return forKey.empty() ? forKernel.front() : forKey.front();
    llvm::append_range(general, defined);
    const auto *outermost =
        llvm::find_if(general, [&](auto *record) { return record && !nested.contains(record); });
    return outermost == general.end() ? nullptr : *outermost;
  }

  std::string kernelNames;
  uint64_t key;
  llvm::raw_string_ostream out;
  SmallVector<const clang::RecordDecl *> defined;
  SmallVector<std::pair<StringRef, const clang::RecordDecl *>> registered;
  DenseSet<const clang::RecordDecl *> printed, nested;
};

} // namespace

std::optional<std::string> ascendc::tilingPrelude(StringRef kernelText, const Options &options,
                                                  raw_ostream &messages) {
  const std::string &path = options.tilingHeader;
  if (path.empty())
    return "";
  auto header = llvm::MemoryBuffer::getFile(path);
  if (!header) {
    messages << "error: cannot read '" << path << "': " << header.getError().message() << '\n';
    return std::nullopt;
  }
  std::string structs;
  if (!runClang(**header, "#include <piton/host.h>\n", options, messages, [&](auto &) {
        return std::make_unique<StructPrinter>(kernelText, options, structs);
      }))
    return std::nullopt;
  if (structs.empty()) {
    messages << path << ":1:1: error: this tiling header has no BEGIN_TILING_DATA_DEF; for a plain "
             << "struct, include its header in the kernel, and use REGISTER_TILING_DEFAULT\n";
    return std::nullopt;
  }
  return "#define PITON_HAS_TILING\n#include <piton/tiling.h>\n# 1 \"<tiling structs>\"\n" +
         structs;
}
