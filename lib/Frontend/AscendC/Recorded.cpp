// The calls of `piton_detail::op` in a kernel's LLVM IR.

#include "Recorded.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace piton;

static constexpr StringLiteral kMark = "piton-op";

bool ascendc::isHandle(Type *type) {
  return type->isPointerTy() && (type->getPointerAddressSpace() == TensorHandle ||
                                 type->getPointerAddressSpace() >= FirstQueue);
}

bool ascendc::holdsHandles(Type *type) {
  return isHandle(type) || any_of(type->subtypes(), holdsHandles);
}

void ascendc::markAsRecording(Function &function) {
  function.addFnAttr(kMark);
  function.setDoesNotThrow();
  auto isGlobalView = [](Type *type) {
    return type->isPointerTy() && type->getPointerAddressSpace() == GlobalView;
  };
  // Pointers into local buffers are only ever used by volatile accesses.
  if (none_of(function.getFunctionType()->params(), isGlobalView))
    function.setOnlyAccessesInaccessibleMemory();
}

bool ascendc::isRecorded(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  const auto *callee = call ? dyn_cast<Function>(call->getCalledOperand()) : nullptr;
  return callee && callee->hasFnAttribute(kMark);
}

StringRef ascendc::recordedName(const Value *value) {
  return isRecorded(value) ? textOf(cast<CallInst>(value)->getArgOperand(0)).value_or("") : "";
}

std::optional<StringRef> ascendc::textOf(const Value *value) {
  StringRef text;
  bool isText =
      isa<Constant>(value) && value->getType()->isPointerTy() && getConstantStringInfo(value, text);
  return isText ? std::optional(text) : std::nullopt;
}

CallInst *ascendc::record(IRBuilderBase &builder, StringRef name, ArrayRef<Value *> arguments) {
  Module *module = builder.GetInsertBlock()->getModule();
  FunctionCallee callee =
      module->getOrInsertFunction("piton.op", FunctionType::get(builder.getVoidTy(), true));
  markAsRecording(*cast<Function>(callee.getCallee()));
  SmallVector<Value *> all = {builder.CreateGlobalString(name)};
  all.append(arguments.begin(), arguments.end());
  return builder.CreateCall(callee, all);
}

void ascendc::require(IRBuilderBase &builder, Value *holds, StringRef faultClass, StringRef message,
                      ArrayRef<Value *> values) {
  SmallVector<Value *> arguments = {holds, builder.CreateGlobalString(faultClass),
                                    builder.CreateGlobalString(message)};
  arguments.append(values.begin(), values.end());
  record(builder, "require", arguments);
}

void ascendc::refuse(IRBuilderBase &builder, const Twine &message) {
  record(builder, "refuse", builder.CreateGlobalString(message.str()));
}

void ascendc::refuse(Instruction &instruction, const Twine &message) {
  IRBuilder<> builder(&instruction);
  refuse(builder, message);
  eraseForZero(instruction);
}

void ascendc::eraseForZero(Instruction &instruction) {
  if (!instruction.getType()->isVoidTy())
    instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
  instruction.eraseFromParent();
}
