// Finds the kernels, the structs that their parameters stand for, and the names of their buffers.

#include "Signatures.h"
#include "Compiler.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace piton;
using namespace piton::ascendc;

/// The variable, parameter or member that an expression names, through any casts and subscripts.
static const clang::ValueDecl *namedBy(const clang::Expr *expression, bool inArray = false) {
  expression = expression->IgnoreParenCasts();
  if (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(expression); element && inArray)
    return namedBy(element->getBase(), inArray);
  if (const auto *member = dyn_cast<clang::MemberExpr>(expression))
    return member->getMemberDecl();
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expression);
  return reference ? reference->getDecl() : nullptr;
}

static const clang::RecordDecl *structBehind(clang::QualType type) {
  const clang::RecordDecl *record =
      type->isPointerOrReferenceType() ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  return record && record->isCompleteDefinition() && record->getName() != "int4b_t" ? record
                                                                                    : nullptr;
}

namespace {

class Survey : public clang::DynamicRecursiveASTVisitor {
public:
  Survey(clang::ASTContext &ast, MLIRContext *context) : ast(ast), builder(context) {
    ShouldVisitTemplateInstantiations = true;
  }

  Signatures run() {
    for (clang::Decl *declaration : ast.getTranslationUnitDecl()->decls())
      if (!isInSystemHeader(*declaration))
        TraverseDecl(declaration);
    for (const clang::FunctionDecl *function : kernels) {
      std::string name;
      llvm::raw_string_ostream out(name);
      function->getNameForDiagnostic(out, ast.getPrintingPolicy(), /*Qualified=*/false);
      Kernel kernel{name, locationOf(function->getLocation()), {}};
      for (const clang::ParmVarDecl *parameter : function->parameters())
        kernel.parameters.push_back(describe(*parameter));
      found.kernels.emplace_back(function, kernel);
    }
    return std::move(found);
  }

private:
  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    if (!function->doesThisDeclarationHaveABody() || !isAnnotated(*function, "global"))
      return true;
    if (function->isDependentContext())
      found.templates.push_back(function->getNameAsString());
    else if (function->getReturnType()->isVoidType() && !function->isCXXInstanceMember())
      kernels.insert(function);
    else
      report(function->getLocation(),
             "a __global__ function must return void, and cannot be a member of an object");
    return true;
  }

  /// The tiling key may choose between structs.
  bool TraverseIfStmt(clang::IfStmt *branch) override {
    const clang::Expr *condition = branch->getCond();
    bool holds = false;
    if (!condition || condition->isValueDependent() ||
        !condition->EvaluateAsBooleanCondition(holds, ast))
      return clang::DynamicRecursiveASTVisitor::TraverseIfStmt(branch);
    return TraverseStmt(holds ? branch->getThen() : branch->getElse());
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (variable->hasInit())
      noteAssignment(variable, variable->getInit());
    return true;
  }

  bool VisitBinaryOperator(clang::BinaryOperator *assignment) override {
    if (assignment->getOpcode() == clang::BO_Assign)
      noteAssignment(namedBy(assignment->getLHS()), assignment->getRHS());
    return true;
  }

  bool TraverseConstructorInitializer(clang::CXXCtorInitializer *initializer) override {
    noteAssignment(initializer->getMember(), initializer->getInit());
    return clang::DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr *call) override {
    noteCall(call->getConstructor(), {call->getArgs(), call->getNumArgs()});
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    ArrayRef<const clang::Expr *> arguments(call->getArgs(), call->getNumArgs());
    if (!callee)
      return true;
    if (callee->getOverloadedOperator() == clang::OO_Equal)
      noteAssignment(namedBy(arguments.front(), true), arguments.back());
    else if (callee->getIdentifier() && callee->getName() == "InitBuffer" && !arguments.empty())
      nameBuffer(call, namedBy(arguments.front(), true));
    noteCall(callee, arguments.take_back(callee->getNumParams()));
    return true;
  }

  bool VisitExplicitCastExpr(clang::ExplicitCastExpr *cast) override {
    const clang::ValueDecl *source = namedBy(cast->getSubExpr());
    if (const clang::RecordDecl *record = source ? structBehind(cast->getType()) : nullptr)
      castsOf[source].push_back(record);
    return true;
  }

  void noteCall(const clang::FunctionDecl *callee, ArrayRef<const clang::Expr *> arguments) {
    if (const clang::FunctionDecl *definition = callee->getDefinition())
      for (auto [parameter, argument] : llvm::zip(definition->parameters(), arguments))
        noteAssignment(parameter, argument);
  }

  void noteAssignment(const clang::ValueDecl *target, const clang::Expr *value) {
    if (!target || !value)
      return;
    const auto *call = dyn_cast<clang::CXXMemberCallExpr>(value->IgnoreImplicit());
    if (call && isa<clang::VarDecl, clang::FieldDecl>(target) && !isa<clang::ParmVarDecl>(target))
      nameBuffer(call, target);
    else if (target->getType().getNonReferenceType()->isPointerType())
      if (const clang::ValueDecl *source = namedBy(value))
        copiesOf[source].push_back(target);
  }

  void nameBuffer(const clang::CallExpr *call, const clang::ValueDecl *named) {
    if (named && named->getIdentifier())
      found.bufferNames[locationOf(call->getExprLoc())] = builder.getStringAttr(named->getName());
  }

  /// The largest struct that a pointer, or any copy of it, is cast to.
  const clang::RecordDecl *structCastFrom(const clang::ValueDecl *pointer) {
    const clang::RecordDecl *largest = nullptr;
    llvm::SetVector<const clang::ValueDecl *> copies;
    copies.insert(pointer);
    for (size_t next = 0; next < copies.size(); ++next) {
      for (const clang::RecordDecl *record : castsOf.lookup(copies[next]))
        largest = largest && bytesOf(*largest) >= bytesOf(*record) ? largest : record;
      copies.insert_range(copiesOf.lookup(copies[next]));
    }
    return largest;
  }

  /// The struct of `--tiling`, which a kernel may also copy word by word.
  const clang::RecordDecl *givenTiling() {
    auto *alias = findGlobal<clang::TypeAliasDecl>(ast, "PitonTilingData");
    return alias ? alias->getUnderlyingType()->getAsRecordDecl() : nullptr;
  }

  Parameter describe(const clang::ParmVarDecl &parameter) {
    clang::QualType type = parameter.getType();
    auto location = NameLoc::get(builder.getStringAttr(parameter.getName()),
                                 locationOf(parameter.getLocation()));
    Type bytes = MemRefType::get(ShapedType::kDynamic, builder.getIntegerType(8, false));
    if (const clang::RecordDecl *record = type->getAsRecordDecl()) {
      NamedAttrList layout(layoutOf(*record));
      layout.append("by_value", builder.getUnitAttr());
      return {Parameter::StructByValue, location, bytes,
              layout.getDictionary(builder.getContext())};
    }
    if (type->isPointerOrReferenceType()) {
      const clang::RecordDecl *record = structBehind(type);
      record = record ? record : structCastFrom(&parameter);
      if (!record && parameter.getName().contains_insensitive("tiling"))
        record = givenTiling();
      return {Parameter::Pointer, location, bytes, record ? layoutOf(*record) : nullptr};
    }
    Type scalar = scalarTypeOf(type);
    if (!scalar)
      report(parameter.getLocation(),
             "a kernel cannot take %0; use a pointer, a struct, or a number of up to 64 bits")
          << type;
    return {Parameter::Scalar, location, scalar};
  }

  Type scalarTypeOf(clang::QualType type) {
    if (const clang::EnumDecl *enumeration = type->getAsEnumDecl())
      type = enumeration->getIntegerType();
    uint64_t bits = ast.getTypeSize(type);
    if (type->isBooleanType())
      return builder.getI1Type();
    if (type->isIntegerType() && !type->isBitIntType() && bits <= 64)
      return type->isUnsignedIntegerType() ? builder.getIntegerType(bits, false)
                                           : builder.getIntegerType(bits);
    if (!type->isRealFloatingType() || bits > 64)
      return {};
    if (bits == 16)
      return type->isBFloat16Type() ? builder.getBF16Type() : builder.getF16Type();
    return bits == 32 ? builder.getF32Type() : builder.getF64Type();
  }

  int64_t bytesOf(const clang::RecordDecl &record) {
    return ast.getASTRecordLayout(&record).getSize().getQuantity();
  }

  DictionaryAttr layoutOf(const clang::RecordDecl &record) {
    SmallVector<Attribute> fields;
    addFields(record, 0, fields);
    return builder.getDictionaryAttr({{"name", builder.getStringAttr(record.getName())},
                                      {"bytes", builder.getI64IntegerAttr(bytesOf(record))},
                                      {"fields", builder.getArrayAttr(fields)}});
  }

  /// Those of base classes and of anonymous members count as the struct's own.
  void addFields(const clang::RecordDecl &record, int64_t start, SmallVector<Attribute> &fields) {
    const clang::ASTRecordLayout &layout = ast.getASTRecordLayout(&record);
    for (const clang::CXXBaseSpecifier &base : cast<clang::CXXRecordDecl>(record).bases())
      if (const auto *parent = base.getType()->getAsCXXRecordDecl(); !base.isVirtual())
        addFields(*parent, start + layout.getBaseClassOffset(parent).getQuantity(), fields);
    for (const clang::FieldDecl *field : record.fields()) {
      int64_t offset = start + layout.getFieldOffset(field->getFieldIndex()) / 8;
      if (field->isAnonymousStructOrUnion())
        addFields(*field->getType()->getAsRecordDecl(), offset, fields);
      else
        fields.push_back(describe(*field, offset));
    }
  }

  /// A field of a kind that JSON cannot give, such as a pointer, has no type.
  DictionaryAttr describe(const clang::FieldDecl &field, int64_t offset) {
    NamedAttrList entries({{"name", builder.getStringAttr(field.getName())},
                           {"offset", builder.getI64IntegerAttr(offset)}});
    clang::QualType type = field.getType();
    SmallVector<int64_t> shape;
    for (; const auto *array = ast.getAsConstantArrayType(type); type = array->getElementType())
      shape.push_back(array->getSExtSize());
    if (!shape.empty())
      entries.append("shape", builder.getDenseI64ArrayAttr(shape));
    if (const clang::RecordDecl *inner = type->getAsRecordDecl())
      entries.append("type", layoutOf(*inner));
    else if (Type scalar = field.isBitField() ? Type() : scalarTypeOf(type))
      entries.append("type", TypeAttr::get(scalar));
    if (field.getParent()->isUnion() || field.hasAttr<clang::UnusedAttr>())
      entries.append("optional", builder.getUnitAttr());
    return entries.getDictionary(builder.getContext());
  }

  clang::DiagnosticBuilder report(clang::SourceLocation location, StringRef format) {
    clang::DiagnosticsEngine &diagnostics = ast.getDiagnostics();
    return diagnostics.Report(location, diagnostics.getDiagnosticIDs()->getCustomDiagID(
                                            clang::DiagnosticIDs::Error, format));
  }

  Location locationOf(clang::SourceLocation location) {
    clang::PresumedLoc place = ast.getSourceManager().getPresumedLoc(location);
    if (place.isInvalid())
      return builder.getUnknownLoc();
    return FileLineColLoc::get(builder.getStringAttr(place.getFilename()), place.getLine(),
                               place.getColumn());
  }

  clang::ASTContext &ast;
  Builder builder;
  Signatures found;
  llvm::SetVector<const clang::FunctionDecl *> kernels;
  DenseMap<const clang::ValueDecl *, SmallVector<const clang::ValueDecl *>> copiesOf;
  DenseMap<const clang::ValueDecl *, SmallVector<const clang::RecordDecl *>> castsOf;
};

} // namespace

Signatures ascendc::findSignatures(clang::ASTContext &ast, MLIRContext *context) {
  return Survey(ast, context).run();
}
