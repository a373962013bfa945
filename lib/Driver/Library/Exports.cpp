// Builds the functions that a library's header declares.

#include "piton/Driver/Library.h"
#include "piton/Host/Array.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace piton;

static llvm::Type *scalarType(Type type, llvm::IRBuilder<> &builder) {
  if (type.isF32() || type.isF64())
    return type.isF32() ? builder.getFloatTy() : builder.getDoubleTy();
  return builder.getIntNTy(8 * Array::bytesOf(type));
}

namespace {
struct AddressRange {
  llvm::Value *begin, *end;
};
} // namespace

/// An `i1`.
static llvm::Value *anyOverlap(ArrayRef<AddressRange> ranges, llvm::IRBuilder<> &builder) {
  llvm::Value *found = builder.getFalse();
  for (auto [position, range] : llvm::enumerate(ranges))
    for (const AddressRange &earlier : ranges.take_front(position))
      found = builder.CreateOr(
          found,
          builder.CreateICmpULT(
              builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, range.begin, earlier.begin),
              builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, range.end, earlier.end)));
  return found;
}

/// Fills the slots of an `abi::Entry` from C's arguments, and has the runtime run it.
static llvm::Function *addWrapper(llvm::Module &module, const EntryPoint &entry, StringRef name) {
  llvm::IRBuilder<> builder(module.getContext());
  llvm::Type *pointer = builder.getPtrTy(), *word = builder.getInt64Ty();
  SmallVector<llvm::Type *> parameters = {pointer};
  int64_t slotCount = 0;
  for (auto [position, type] :
       llvm::enumerate(llvm::concat<const Type>(entry.type.getInputs(), entry.type.getResults()))) {
    bool isResult = position >= entry.type.getNumInputs();
    parameters.push_back(isResult || isa<ShapedType>(type) ? pointer : scalarType(type, builder));
    parameters.append(llvm::count(shapeOf(type), ShapedType::kDynamic), isResult ? pointer : word);
    slotCount += 1 + std::ssize(shapeOf(type));
  }
  auto *function =
      llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), parameters, false),
                             llvm::Function::ExternalLinkage, name, module);
  function->setUWTableKind(llvm::UWTableKind::Async);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  llvm::Value *slots = builder.CreateAlloca(word, builder.getInt64(slotCount + 1)),
              *leastSize = builder.getInt64(0);
  builder.CreateMemSet(slots, builder.getInt8(0), 8 * slotCount, llvm::Align(8));
  llvm::Argument *next = function->arg_begin() + 1;
  int64_t used = 0;
  auto nextSlot = [&] { return builder.CreateConstGEP1_64(word, slots, used++); };
  SmallVector<AddressRange> outputs;
  for (auto [position, type] : llvm::enumerate(entry.type.getInputs())) {
    llvm::Value *argument = next++,
                *bytes = builder.getInt64(Array::bytesOf(getElementTypeOrSelf(type)));
    builder.CreateStore(argument, nextSlot());
    for (int64_t fixed : shapeOf(type)) {
      llvm::Value *size = ShapedType::isDynamic(fixed) ? static_cast<llvm::Value *>(next++)
                                                       : builder.getInt64(fixed);
      leastSize = builder.CreateBinaryIntrinsic(llvm::Intrinsic::smin, leastSize, size);
      builder.CreateStore(size, nextSlot());
      bytes = builder.CreateMul(bytes, size);
    }
    if (entry.isOutput(position)) {
      llvm::Value *begin = builder.CreatePtrToInt(argument, word);
      outputs.push_back({begin, builder.CreateAdd(begin, bytes)});
    }
  }

  llvm::FunctionCallee run =
      module.getOrInsertFunction("piton_library_call", builder.getInt32Ty(), pointer, pointer,
                                 pointer, word, word, word, word);
  llvm::Value *status =
      builder.CreateCall(run, {function->getArg(0), module.getFunction(entry.symbol), slots,
                               builder.getInt64(used), builder.getInt64(entry.synchronizes ? 1 : 0),
                               leastSize, builder.CreateZExt(anyOverlap(outputs, builder), word)});
  for (Type type : entry.type.getResults()) {
    builder.CreateStore(
        builder.CreateLoad(isa<ShapedType>(type) ? pointer : scalarType(type, builder), nextSlot()),
        next++);
    for (int64_t fixed : shapeOf(type))
      if (llvm::Value *slot = nextSlot(); ShapedType::isDynamic(fixed))
        builder.CreateStore(builder.CreateLoad(word, slot), next++);
  }
  builder.CreateRet(status);
  return function;
}

static llvm::Function *addForwarder(llvm::Module &module, StringRef role, const Twine &name,
                                    const Target &target) {
  llvm::IRBuilder<> builder(module.getContext());
  SmallVector<llvm::Type *> parameters(role == "create" ? 0 : 1, builder.getPtrTy());
  parameters.append(role.starts_with("set_") ? 1 : 0, builder.getInt64Ty());
  bool hasResult = role == "create" || role == "error";
  auto *type = llvm::FunctionType::get(hasResult ? builder.getPtrTy() : builder.getVoidTy(),
                                       parameters, false);
  auto *function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  SmallVector<llvm::Value *> arguments(llvm::make_pointer_range(function->args()));
  if (role == "create") {
    arguments = {builder.CreateGlobalString(target.cpu),
                 builder.CreateGlobalString("," + llvm::join(target.instructionSets(), ",") + ",")};
    parameters.assign(2, builder.getPtrTy());
  }
  llvm::Value *result = builder.CreateCall(
      module.getOrInsertFunction(("piton_library_" + role).str(),
                                 llvm::FunctionType::get(type->getReturnType(), parameters, false)),
      arguments);
  builder.CreateRet(hasResult ? result : nullptr);
  return function;
}

void Library::addExports(llvm::Module &module, const Target &target) const {
  // An exported name may be one that the program uses inside.
  for (llvm::GlobalValue &symbol : module.global_values()) {
    if (symbol.isDeclaration())
      continue;
    symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
    if (symbol.getName().starts_with(prefix + "_"))
      symbol.setName("user." + symbol.getName());
  }
  SmallVector<llvm::Function *> exports;
  for (StringRef role : kContextFunctions)
    exports.push_back(addForwarder(module, role, prefix + "_" + role, target));
  for (const Function &function : functions)
    exports.push_back(addWrapper(module, function.entry, function.name));
  // These run on any CPU, so that an older one gets an error.
  for (llvm::Function *function : exports) {
    function->addFnAttr("target-cpu", target.baseline());
    function->addFnAttr("target-features", "");
  }
}
