// Moves a kernel's objects from memory to registers, which is what lets its ops fuse.

#include "../Recorded.h"
#include "Flatten.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/SCCP.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace piton::ascendc;

namespace {

/// Runs LLVM's passes one by one, between changes that its analyses do not hear of.
class PassRunner {
public:
  explicit PassRunner(Function &function) : function(function) {
    PassBuilder builder;
    builder.registerModuleAnalyses(moduleAnalyses);
    builder.registerFunctionAnalyses(analyses);
    builder.crossRegisterProxies(loopAnalyses, analyses, sccAnalyses, moduleAnalyses);
  }

  template <typename... Passes>
  void run(Passes... passes) {
    FunctionPassManager pipeline;
    (pipeline.addPass(std::move(passes)), ...);
    analyses.clear();
    pipeline.run(function, analyses);
  }

  template <typename Analysis>
  auto &get() {
    return analyses.getResult<Analysis>(function);
  }

  Function &function;

private:
  LoopAnalysisManager loopAnalyses;
  FunctionAnalysisManager analyses;
  CGSCCAnalysisManager sccAnalyses;
  ModuleAnalysisManager moduleAnalyses;
};

} // namespace

SmallVector<AllocaInst *> piton::ascendc::variablesOf(Function &function) {
  SmallVector<AllocaInst *> variables;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction); variable && variable->isStaticAlloca())
      variables.push_back(variable);
  return variables;
}

/// SROA would take such an access never to run, and drop it in silence.
static void reportOverruns(AllocaInst &variable, const VariableUses &uses) {
  uint64_t size = *variable.getAllocationSize(variable.getDataLayout());
  SmallPtrSet<Instruction *, 2> erased;
  for (auto [access, offset, bytes, stride] : uses.accesses) {
    bool isInside = offset >= 0 && bytes <= size && offset + bytes.value_or(0) <= size;
    if (stride != 0 || isInside || !erased.insert(access).second)
      continue;
    IRBuilder<> builder(access);
    require(
        builder, builder.getFalse(), "bounds",
        "uses {0} bytes at offset {1} of a variable of {2} bytes",
        {builder.getInt64(bytes.value_or(1)), builder.getInt64(offset), builder.getInt64(size)});
    eraseForZero(*access);
  }
}

/// Such as the padding of a struct, which SROA leaves behind.
static bool eraseIfNeverRead(AllocaInst &variable) {
  VariableUses uses(variable);
  auto isPlainWrite = [&](const VariableUses::Access &access) {
    auto *copy = dyn_cast<MemTransferInst>(access.instruction);
    return access.stride == 0 && access.bytes && !isa<LoadInst>(access.instruction) &&
           (!copy || getUnderlyingObject(copy->getRawSource(), /*MaxLookup=*/0) != &variable);
  };
  if (uses.isStored || uses.hasOtherUses || !all_of(uses.accesses, isPlainWrite))
    return false;
  for (const VariableUses::Access &access : uses.accesses)
    access.instruction->eraseFromParent();
  return !uses.accesses.empty();
}

static void promoteOneLevel(PassRunner &passes) {
  // A variable whose address is stored waits for the next round, when its accesses can be checked.
  SmallVector<Instruction *> pins;
  for (AllocaInst *variable : variablesOf(passes.function)) {
    VariableUses uses(*variable);
    reportOverruns(*variable, uses);
    if (IRBuilder<> builder(variable->getNextNode()); uses.isStored)
      pins.push_back(record(builder, "pin", variable));
  }
  passes.run(SROAPass(SROAOptions::ModifyCFG));
  for (Instruction *pin : pins)
    pin->eraseFromParent();
}

static void dropWhatHolds(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (recordedName(&instruction) == "require" &&
        PatternMatch::match(instruction.getOperand(1), PatternMatch::m_One()))
      instruction.eraseFromParent();
}

static void simplify(PassRunner &passes) {
  passes.run(InstSimplifyPass());
  dropWhatHolds(passes.function);
  passes.run(SimplifyCFGPass());
}

/// Gives whether `work` got anywhere. SROA reports a change for as long as any array is left.
static bool makesProgress(Function &function, function_ref<void()> work) {
  auto measure = [&] {
    return std::tuple(function.getInstructionCount(), function.size(),
                      variablesOf(function).size());
  };
  auto before = measure();
  work();
  return measure() != before;
}

/// Each round does a level of pointers to pointers, or of structs in structs.
static constexpr int kMostRounds = 32;

static void promote(PassRunner &passes) {
  Function &function = passes.function;
  for (int round = 0; round < kMostRounds; ++round) {
    bool hasChanged = makesProgress(function, [&] {
      promoteOneLevel(passes);
      simplify(passes);
    });
    if (variablesOf(function).empty())
      return;
    for (AllocaInst *variable : variablesOf(function))
      hasChanged |= eraseIfNeverRead(*variable);
    if (hasChanged)
      continue;
    for (AllocaInst *variable : variablesOf(function))
      hasChanged |= splitIntoFields(*variable) || spellOutIndices(*variable);
    if (!hasChanged)
      return;
  }
}

void piton::ascendc::promoteVariables(Function &function) {
  PassRunner passes(function);
  promote(passes);
}

/// Whether it is a choice of tensor or queue, or walks through a variable as the constructor of an
/// array does.
static bool keepsVariableInMemory(Instruction &instruction) {
  if (isa<SelectInst>(instruction))
    return isHandle(instruction.getType());
  auto *walker = dyn_cast<PHINode>(&instruction);
  return walker && walker->getType()->isPointerTy() &&
         any_of(walker->incoming_values(),
                [](Value *from) { return isa<AllocaInst>(from->stripInBoundsConstantOffsets()); });
}

/// Writes out short loops of that kind, so that each op has its own tensors. Gives whether it did.
static bool unrollLoopsOverArrays(PassRunner &passes) {
  constexpr unsigned kMostTrips = 16, kMostInstructions = 8000, kFewInstructions = 1000;
  if (none_of(instructions(passes.function), keepsVariableInMemory))
    return false;
  passes.run(LoopSimplifyPass());
  auto &loops = passes.get<LoopAnalysis>();
  auto &evolution = passes.get<ScalarEvolutionAnalysis>();
  auto &dominance = passes.get<DominatorTreeAnalysis>();
  bool hasUnrolled = false;
  // Unrolling a loop ends the life of no other loop that is still to come in this order.
  SmallVector<Loop *, 4> outermostFirst = loops.getLoopsInPreorder();
  for (Loop *loop : reverse(outermostFirst)) {
    size_t size = 0;
    bool isOverArray = false;
    for (BasicBlock *block : loop->blocks()) {
      size += block->size();
      isOverArray |= loops.getLoopFor(block) == loop && any_of(*block, keepsVariableInMemory);
    }
    // This counts the last test of the condition too.
    unsigned trips = isOverArray ? evolution.getSmallConstantTripCount(loop) : 0;
    if (trips == 0 ||
        trips * size > (trips <= kMostTrips + 1 ? kMostInstructions : kFewInstructions))
      continue;
    formLCSSARecursively(*loop->getOutermostLoop(), dominance, &loops, &evolution);
    UnrollLoopOptions whole = {};
    whole.Count = trips;
    hasUnrolled |= UnrollLoop(loop, whole, &loops, &evolution, &dominance,
                              &passes.get<AssumptionAnalysis>(), &passes.get<TargetIRAnalysis>(),
                              nullptr, /*PreserveLCSSA=*/true) == LoopUnrollResult::FullyUnrolled;
  }
  return hasUnrolled;
}

static bool isOnlyRead(Value &pointer) {
  return all_of(pointer.uses(), [](Use &use) {
    User *user = use.getUser();
    return isa<LoadInst, ICmpInst>(user) ||
           (isa<MemTransferInst>(user) && use.getOperandNo() == 1) ||
           (isa<GetElementPtrInst>(user) && isOnlyRead(*user));
  });
}

/// Other blocks, and the checker, see each access to global and local memory. But two loads of a
/// field of the tiling data should be one value, since counts must be equal for ops to fuse.
static void classifyAccesses(Function &kernel) {
  DenseSet<const Value *> unchanging;
  for (Argument &argument : kernel.args())
    if (isOnlyRead(argument))
      unchanging.insert(&argument);
  for (Instruction &instruction : instructions(kernel)) {
    Value *pointer = getLoadStorePointerOperand(&instruction);
    const Value *object = pointer ? getUnderlyingObject(pointer, /*MaxLookup=*/0) : nullptr;
    if (!object || isa<AllocaInst, GlobalVariable>(object))
      continue;
    if (auto *store = dyn_cast<StoreInst>(&instruction))
      store->setVolatile(true);
    else if (unchanging.contains(object))
      instruction.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel.getContext(), {}));
    else
      cast<LoadInst>(instruction).setVolatile(true);
  }
}

/// Then a loop that steps by the number of blocks is seen to have a fixed step.
static void askOnceForBlocks(Function &kernel) {
  StringMap<Instruction *> asked;
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    StringRef name = recordedName(&instruction);
    if (!name.starts_with("get_block_"))
      continue;
    auto [first, isNew] = asked.try_emplace(name, &instruction);
    if (isNew) {
      instruction.moveBefore(kernel.getEntryBlock().begin());
    } else {
      instruction.replaceAllUsesWith(first->second);
      instruction.eraseFromParent();
    }
  }
}

void piton::ascendc::finishKernel(Function &kernel) {
  PassRunner passes(kernel);
  splitStructValues(kernel);
  promote(passes);
  for (int round = 0; round < kMostRounds && unrollLoopsOverArrays(passes); ++round)
    promote(passes);
  localizeGlobals(kernel, /*withTables=*/true);
  moveHandlesToRegisters(kernel);
  promote(passes);
  classifyAccesses(kernel);
  askOnceForBlocks(kernel);
  passes.run(SCCPPass(), EarlyCSEPass(/*UseMemorySSA=*/true));
  for (int round = 0; round < kMostRounds; ++round)
    if (!makesProgress(kernel, [&] { simplify(passes); }))
      break;
  passes.run(EarlyCSEPass(), ADCEPass(), LowerSwitchPass(), LoopSimplifyPass());
  widenOddIntegers(kernel);
}
