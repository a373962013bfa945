// Inlines all that a kernel calls.

#include "Flatten.h"
#include "../Recorded.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace piton::ascendc;

/// A tree of calls can double the code at every level.
static constexpr size_t kMaxInstructions = 1'000'000;

Flattener::Flattener(Module &module) {
  for (StringRef list : {"llvm.global.annotations", "llvm.used", "llvm.compiler.used"})
    if (GlobalVariable *global = module.getNamedGlobal(list))
      global->eraseFromParent();
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  foldUnchangedGlobals(module);
}

/// Parameters and plain locals become registers, so that inlining can fold constant arguments.
static void promoteScalars(Function &function) {
  SmallVector<AllocaInst *> scalars;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable && isAllocaPromotable(variable))
      scalars.push_back(variable);
  DominatorTree dominance(function);
  PromoteMemToReg(scalars, dominance);
}

/// Tests for each function that the pointer may hold. Most tests fold away later.
static void spellOutTargets(CallBase &call) {
  for (Function &target : *call.getModule()) {
    target.removeDeadConstantUsers();
    if (!target.isDeclaration() && target.getFunctionType() == call.getFunctionType() &&
        target.hasAddressTaken())
      promoteCallWithIfThenElse(call, &target);
  }
  IRBuilder<> builder(&call);
  require(builder, builder.getFalse(), "bounds", "calls through a pointer to no device function");
  eraseForZero(call);
}

static SmallVector<CallBase *> callsIn(Function &function) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      calls.push_back(call);
  return calls;
}

void Flattener::inlineCallees(Function &function) {
  if (finished.contains(&function))
    return;
  underWay.insert(&function);
  defineBehaviour(function);
  promoteScalars(function);
  for (CallBase *call : callsIn(function))
    if (!call->isInlineAsm() && !isa<Function>(call->getCalledOperand()))
      spellOutTargets(*call);

  // A call of a function that is under way stays, and in the end is that function's call of itself.
  size_t size = function.getInstructionCount();
  for (SmallVector<CallBase *> pending = callsIn(function); !pending.empty();) {
    CallBase *call = pending.pop_back_val();
    Function *callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration() || underWay.contains(callee))
      continue;
    inlineCallees(*callee);
    size += callee->getInstructionCount();
    if (size > kMaxInstructions && !oversized)
      oversized = call;
    if (oversized)
      return;
    InlineFunctionInfo inlined;
    if (!InlineFunction(*call, inlined, false, nullptr, /*InsertLifetime=*/false).isSuccess())
      refuse(*call, "a function with '...' cannot run on the device; use a variadic template");
    append_range(pending, inlined.InlinedCallSites);
  }
  removeUnreachableBlocks(function);
  if (any_of(callsIn(function),
             [&](CallBase *call) { return call->getCalledFunction() == &function; })) {
    promoteVariables(function);
    removeRecursion(function);
  }
  underWay.erase(&function);
  finished.insert(&function);
}

/// A kernel may change a struct that it takes by value, and the host's array must stay.
static void copyStructs(Function &kernel, const KernelSignature &signature) {
  IRBuilder<> builder(&kernel.getEntryBlock().front());
  DISubprogram *scope = kernel.getSubprogram();
  if (scope)
    builder.SetCurrentDebugLocation(
        DILocation::get(kernel.getContext(), scope->getLine(), 1, scope));
  for (auto [position, bytes] : signature.structsByValue) {
    Argument *given = kernel.getArg(position);
    Type *type = ArrayType::get(builder.getInt8Ty(), bytes);
    // The struct's own type lets its fields be told apart.
    for (User *user : given->users())
      if (auto *field = dyn_cast<GetElementPtrInst>(user);
          field && field->getSourceElementType()->isStructTy() &&
          kernel.getDataLayout().getTypeAllocSize(field->getSourceElementType()) == bytes)
        type = field->getSourceElementType();
    AllocaInst *copy = builder.CreateAlloca(type);
    given->replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, Align(), given, Align(), bytes);
  }
}

static void findWorkspace(Function &kernel, std::optional<unsigned> position) {
  for (CallBase *call : callsIn(kernel)) {
    if (recordedName(call) != "workspace")
      continue;
    if (position)
      call->replaceAllUsesWith(kernel.getArg(*position));
    eraseForZero(*call);
  }
}

/// A kernel that holds nothing but the error for a call.
static Function &refusalOf(Function &kernel, CallBase &call) {
  Function *stub =
      Function::Create(kernel.getFunctionType(), kernel.getLinkage(), "", kernel.getParent());
  IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "", stub));
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  refuse(builder, "with its calls inlined, this code is over the limit of a million "
                  "instructions; use loops in place of repeated calls");
  builder.CreateRetVoid();
  return *stub;
}

Function &Flattener::flatten(Function &kernel, const KernelSignature &signature) {
  callInitializers(kernel);
  inlineCallees(kernel);
  if (oversized)
    return refusalOf(kernel, *oversized);
  ValueToValueMapTy mapping;
  Function &copy = *CloneFunction(&kernel, mapping);
  // No argument is known to be valid.
  copy.setAttributes({});
  copy.addFnAttr(Attribute::NullPointerIsValid);
  copyStructs(copy, signature);
  findWorkspace(copy, signature.workspace);
  localizeGlobals(copy, /*withTables=*/false);
  finishKernel(copy);
  return copy;
}
