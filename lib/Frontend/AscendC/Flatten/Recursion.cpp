// Replaces a function's calls of itself by jumps. All of a kernel is then one function, in which
// any pointer or tensor can reach any other code.

#include "../Recorded.h"
#include "Flatten.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace piton::ascendc;

static constexpr uint64_t kMaxDepth = 10000, kMaxStackBytes = 256 << 20;

namespace {

class RecursionRemover {
public:
  explicit RecursionRemover(Function &function)
      : function(function), builder(function.getContext()) {}

  void run() {
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledFunction() == &function)
        sites.push_back({call});
    if (sites.empty())
      return;
    splitEntry();
    for (Site &site : sites)
      site.resume = site.call->getParent()->splitBasicBlock(site.call);
    findLiveValues();
    for (auto [number, site] : enumerate(sites))
      jumpInPlaceOf(site, number);
    returnToSites();
  }

private:
  struct Site {
    CallInst *call;
    BasicBlock *resume = nullptr;
    /// The variables that hold what is needed after the call.
    SmallVector<AllocaInst *> live = {};
  };

  AllocaInst *addVariable(Type *type) {
    return IRBuilder<>(&function.getEntryBlock().front()).CreateAlloca(type);
  }
  Value *load(AllocaInst *variable) {
    return builder.CreateLoad(variable->getAllocatedType(), variable);
  }
  AllocaInst *addStack(Type *type) { return addVariable(ArrayType::get(type, limit + 1)); }
  Value *topOf(AllocaInst *stack) {
    return builder.CreateGEP(stack->getAllocatedType(), stack, {builder.getInt64(0), load(depth)});
  }

  /// Each call starts at `start`, where it takes its arguments, and memory for its variables.
  void splitEntry() {
    SmallVector<AllocaInst *> variables = variablesOf(function);
    uint64_t frameBytes = 1;
    for (AllocaInst *variable : variables)
      frameBytes += *variable->getAllocationSize(function.getDataLayout());
    limit = std::min(kMaxDepth, kMaxStackBytes / frameBytes);
    BasicBlock &entry = function.getEntryBlock();
    start = entry.splitBasicBlock(entry.begin());
    depth = addVariable(builder.getInt64Ty());
    returnSites = addStack(builder.getInt32Ty());
    if (!function.getReturnType()->isVoidTy())
      result = addVariable(function.getReturnType());

    builder.SetInsertPoint(&start->front());
    for (Argument &argument : function.args())
      argument.replaceAllUsesWith(load(arguments.emplace_back(addVariable(argument.getType()))));
    for (AllocaInst *variable : variables) {
      builder.SetInsertPoint(variable);
      variable->replaceAllUsesWith(topOf(addStack(variable->getAllocatedType())));
      variable->eraseFromParent();
    }
    builder.SetInsertPoint(entry.getTerminator());
    builder.CreateStore(builder.getInt64(0), depth);
    for (auto [argument, variable] : zip_equal(function.args(), arguments))
      builder.CreateStore(&argument, variable);
  }

  static bool isLiveAfter(Instruction &value, const Site &site) {
    SmallPtrSet<BasicBlock *, 1> definition = {value.getParent()};
    return value.getParent() != site.resume && any_of(value.uses(), [&](Use &use) {
             auto *user = cast<Instruction>(use.getUser());
             auto *phi = dyn_cast<PHINode>(user);
             BasicBlock *block = phi ? phi->getIncomingBlock(use) : user->getParent();
             SmallVector<BasicBlock *> from(successors(site.resume));
             if (user != site.call)
               from = {site.resume};
             return block != value.getParent() && !from.empty() &&
                    isPotentiallyReachableFromMany(from, block, &definition);
           });
  }

  void findLiveValues() {
    MapVector<Instruction *, SmallVector<Site *>> liveAt;
    for (Instruction &value : instructions(function))
      for (Site &site : sites)
        if (value.getParent() != &function.getEntryBlock() && isLiveAfter(value, site))
          liveAt[&value].push_back(&site);
    for (auto &[value, where] : liveAt) {
      AllocaInst *variable = DemoteRegToStack(*value);
      for (Site *site : where)
        site->live.push_back(variable);
    }
  }

  void jumpInPlaceOf(const Site &site, unsigned number) {
    CallInst *call = site.call;
    // What comes ahead of the call in its block only loads its arguments.
    BasicBlock *before = site.resume->getSinglePredecessor();
    before->splice(before->getTerminator()->getIterator(), site.resume, site.resume->begin(),
                   call->getIterator());
    builder.SetInsertPoint(before->getTerminator());
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    require(builder, builder.CreateICmpULT(load(depth), builder.getInt64(limit)), "limit",
            "recurses too deeply, past the limit of {0} calls; check that it ends, or use a loop",
            builder.getInt64(limit));
    SmallVector<AllocaInst *> stacks;
    for (AllocaInst *variable : site.live)
      builder.CreateStore(load(variable),
                          topOf(stacks.emplace_back(addStack(variable->getAllocatedType()))));
    builder.CreateStore(builder.getInt32(number), topOf(returnSites));
    for (auto [value, variable] : zip_equal(call->args(), arguments))
      builder.CreateStore(value, variable);
    builder.CreateStore(builder.CreateAdd(load(depth), builder.getInt64(1)), depth);
    before->getTerminator()->setSuccessor(0, start);

    builder.SetInsertPoint(call);
    for (auto [variable, stack] : zip_equal(site.live, stacks))
      builder.CreateStore(builder.CreateLoad(variable->getAllocatedType(), topOf(stack)), variable);
    if (result)
      call->replaceAllUsesWith(load(result));
    call->eraseFromParent();
  }

  void returnToSites() {
    LLVMContext &context = function.getContext();
    BasicBlock *finish = BasicBlock::Create(context, "", &function);
    for (BasicBlock &block : function) {
      auto *exit = dyn_cast_if_present<ReturnInst>(block.getTerminator());
      if (!exit)
        continue;
      builder.SetInsertPoint(exit);
      if (result)
        builder.CreateStore(exit->getReturnValue(), result);
      builder.CreateBr(finish);
      exit->eraseFromParent();
    }
    BasicBlock *leave = BasicBlock::Create(context, "", &function);
    BasicBlock *pop = BasicBlock::Create(context, "", &function);
    builder.SetInsertPoint(finish);
    builder.CreateCondBr(builder.CreateIsNull(load(depth)), leave, pop);
    builder.SetInsertPoint(leave);
    builder.CreateRet(result ? load(result) : nullptr);
    builder.SetInsertPoint(pop);
    builder.CreateStore(builder.CreateSub(load(depth), builder.getInt64(1)), depth);
    SwitchInst *dispatch = builder.CreateSwitch(
        builder.CreateLoad(builder.getInt32Ty(), topOf(returnSites)), sites.front().resume);
    for (auto [number, site] : drop_begin(enumerate(sites)))
      dispatch->addCase(builder.getInt32(number), site.resume);
  }

  Function &function;
  IRBuilder<> builder;
  SmallVector<Site> sites;
  uint64_t limit = 0;
  BasicBlock *start = nullptr;
  AllocaInst *depth = nullptr, *returnSites = nullptr, *result = nullptr;
  SmallVector<AllocaInst *> arguments;
};

} // namespace

void piton::ascendc::removeRecursion(Function &function) { RecursionRemover(function).run(); }
