// A kernel's global variables. On the device each core has its own, so they become local ones.

#include "Flatten.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace piton;
using namespace piton::ascendc;

static void addGlobalsIn(Value *value, SetVector<GlobalValue *> &globals) {
  if (auto *global = dyn_cast<GlobalValue>(value))
    globals.insert(global);
  else if (auto *constant = dyn_cast<Constant>(value))
    for (Value *part : constant->operands())
      addGlobalsIn(part, globals);
}

static void addGlobalsOf(Function &function, SetVector<GlobalValue *> &globals) {
  for (Instruction &instruction : instructions(function))
    for (Value *operand : instruction.operands())
      addGlobalsIn(operand, globals);
}

/// Whether it gives a global its first value, which is not the same as reading it.
static bool initializes(Function &function, GlobalValue &global) {
  auto setsIt = [&](Instruction &instruction) {
    SetVector<GlobalValue *> named;
    for (Value *operand : instruction.operands())
      addGlobalsIn(operand, named);
    return named.contains(&global) && !isa<LoadInst>(instruction);
  };
  auto *variable = dyn_cast<GlobalVariable>(&global);
  return variable && !variable->isConstant() && variable->hasInitializer() &&
         any_of(instructions(function), setsIt);
}

static bool isInitializer(const Function &function) {
  return function.getName().starts_with("__cxx_global_var_init");
}

SetVector<GlobalValue *> ascendc::globalsUsedBy(Function &function) {
  SetVector<GlobalValue *> globals;
  globals.insert(&function);
  auto initializers = make_filter_range(*function.getParent(), isInitializer);
  SmallVector<Function *> candidates(make_pointer_range(initializers));
  for (size_t next = 0; next < globals.size(); ++next) {
    GlobalValue *global = globals[next];
    if (auto *callee = dyn_cast<Function>(global)) {
      addGlobalsOf(*callee, globals);
      continue;
    }
    for (Value *contents : global->operands())
      addGlobalsIn(contents, globals);
    for (Function *initializer : candidates)
      if (initializes(*initializer, *global))
        globals.insert(initializer);
  }
  return globals;
}

void ascendc::foldUnchangedGlobals(Module &module) {
  for (GlobalVariable &global : module.globals()) {
    auto keepsValue = [&](User *user) {
      auto *store = dyn_cast<StoreInst>(user);
      return isa<LoadInst>(user) || (store && store->getValueOperand() == global.getInitializer());
    };
    if (!global.hasInitializer())
      continue;
    // There is no other file whose definition could count instead.
    global.setLinkage(global.hasAppendingLinkage() ? global.getLinkage()
                                                   : GlobalValue::PrivateLinkage);
    if (global.isConstant() || !all_of(global.users(), keepsValue))
      continue;
    for (User *user : make_early_inc_range(global.users()))
      if (auto *store = dyn_cast<StoreInst>(user))
        store->eraseFromParent();
    global.setConstant(true);
  }
}

void ascendc::callInitializers(Function &kernel) {
  SetVector<GlobalValue *> used = globalsUsedBy(kernel);
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram *scope = kernel.getSubprogram())
    builder.SetCurrentDebugLocation(
        DILocation::get(kernel.getContext(), scope->getLine(), 1, scope));
  for (Function &function : *kernel.getParent())
    if (isInitializer(function) && used.contains(&function))
      builder.CreateCall(&function);
}

/// Into memory that is all zeros.
static void storeLeaves(IRBuilderBase &builder, Constant *value, Value *address) {
  Type *type = value->getType();
  if (value->isNullValue() || isa<UndefValue>(value))
    return;
  if (!type->isAggregateType()) {
    builder.CreateAlignedStore(value, address, Align());
    return;
  }
  for (unsigned position = 0; Constant *part = value->getAggregateElement(position); ++position)
    storeLeaves(builder, part, builder.CreateConstInBoundsGEP2_32(type, address, 0, position));
}

void ascendc::localizeGlobals(Function &kernel, bool withTables) {
  SmallVector<std::pair<GlobalVariable *, AllocaInst *>> copies;
  SetVector<GlobalValue *> used;
  addGlobalsOf(kernel, used);
  BasicBlock &entry = kernel.getEntryBlock();
  for (size_t next = 0; next < used.size(); ++next) {
    auto *global = dyn_cast<GlobalVariable>(used[next]);
    if (!global || !global->hasInitializer())
      continue;
    Constant *contents = global->getInitializer();
    addGlobalsIn(contents, used);
    if (global->isConstant() ? !withTables || !contents->needsRelocation() : withTables)
      continue;
    IRBuilder<> builder(&entry.front());
    AllocaInst *copy = builder.CreateAlloca(global->getValueType());
    builder.SetInsertPoint(copies.empty() ? std::next(copy->getIterator())
                                          : std::next(copies.front().second->getIterator()));
    builder.CreateMemSet(copy, builder.getInt8(0),
                         kernel.getDataLayout().getTypeAllocSize(global->getValueType()), Align());
    storeLeaves(builder, contents, copy);
    copies.emplace_back(global, copy);
  }
  for (auto [global, copy] : copies) {
    convertUsersOfConstantsToInstructions({global}, &kernel);
    global->replaceUsesWithIf(copy, [&](Use &use) {
      auto *user = dyn_cast<Instruction>(use.getUser());
      return user && user->getFunction() == &kernel;
    });
  }
}
