// Finds the loops that can be an `scf.for`, whose guards the back end can prove or move out.

#include "../Recorded.h"
#include "Translator.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace piton::ascendc;
using llvm::dyn_cast;
using llvm::isa;

/// The header runs at least once, so what it starts with may run ahead of the loop.
static void hoistFromHeader(llvm::Loop &loop) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(*loop.getHeader())) {
    bool isPure = !instruction.mayReadOrWriteMemory() ||
                  instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load);
    bool isMovable = !isa<llvm::PHINode>(instruction) && !instruction.isTerminator() &&
                     (isPure || recordedName(&instruction) == "require");
    if (isMovable && loop.hasLoopInvariantOperands(&instruction))
      instruction.moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
    else if (instruction.mayHaveSideEffects())
      return;
  }
}

/// What each trip adds to a counter, as a value that is there ahead of the loop; or null.
static llvm::Value *stepOf(llvm::PHINode &counter, llvm::Loop &loop, const llvm::SCEV *step) {
  using namespace llvm::PatternMatch;
  if (const auto *constant = dyn_cast<llvm::SCEVConstant>(step))
    return constant->getValue();
  llvm::Value *next = counter.getIncomingValueForBlock(loop.getLoopLatch()), *added = nullptr;
  bool hasMoved = false;
  // A counter may be summed in a wider type, and cut down again.
  if (!match(next,
             m_TruncOrSelf(m_c_Add(m_ZExtOrSExtOrSelf(m_Specific(&counter)), m_Value(added)))))
    return nullptr;
  return loop.makeLoopInvariant(added, hasMoved) ? added : nullptr;
}

static std::optional<CountedLoop> recognize(llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  llvm::BasicBlock *header = loop.getHeader();
  auto *branch = dyn_cast<llvm::BranchInst>(header->getTerminator());
  auto *test = branch && branch->isConditional() ? dyn_cast<llvm::ICmpInst>(branch->getCondition())
                                                 : nullptr;
  if (!test || !test->getOperand(0)->getType()->isIntegerTy() || loop.getExitingBlock() != header)
    return std::nullopt;
  auto predicate =
      loop.contains(branch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
  llvm::Value *counted = test->getOperand(0), *bound = test->getOperand(1);
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isGE(predicate))
    std::swap(counted, bound);
  bool isExtended = isa<llvm::SExtInst, llvm::ZExtInst>(counted);
  auto *counter = dyn_cast<llvm::PHINode>(
      isExtended ? llvm::cast<llvm::CastInst>(counted)->getOperand(0) : counted);
  if (test->isEquality() || !counter || counter->getParent() != header ||
      !loop.isLoopInvariant(bound) || counter->getType()->isIntegerTy(1))
    return std::nullopt;

  const auto *sequence = dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(counter));
  if (!sequence || sequence->getLoop() != &loop || !sequence->isAffine())
    return std::nullopt;
  const llvm::SCEV *step = sequence->getStepRecurrence(evolution);
  llvm::Value *added = stepOf(*counter, loop, step);
  bool extendsWithSign = isa<llvm::SExtInst>(counted);
  bool mayWrap = isExtended && !(extendsWithSign && sequence->hasNoSignedWrap());
  if (!added || evolution.isKnownNonPositive(step) || (mayWrap && !step->isOne()))
    return std::nullopt;
  return CountedLoop{counter,
                     bound,
                     added,
                     llvm::CmpInst::isUnsigned(predicate),
                     llvm::CmpInst::isNonStrictPredicate(predicate),
                     extendsWithSign,
                     mayWrap};
}

llvm::DenseMap<llvm::BasicBlock *, CountedLoop>
piton::ascendc::findCountedLoops(llvm::Function &kernel) {
  llvm::DominatorTree dominance(kernel);
  llvm::LoopInfo loops(dominance);
  auto isSimple = [](llvm::Loop *loop) { return loop->isLoopSimplifyForm(); };
  auto candidates = llvm::filter_to_vector(loops.getLoopsInPreorder(), isSimple);
  for (llvm::Loop *loop : candidates)
    hoistFromHeader(*loop);

  llvm::TargetLibraryInfoImpl noLibrary(kernel.getParent()->getTargetTriple());
  llvm::TargetLibraryInfo library(noLibrary);
  llvm::AssumptionCache assumptions(kernel);
  llvm::ScalarEvolution evolution(kernel, library, assumptions, dominance, loops);
  llvm::DenseMap<llvm::BasicBlock *, CountedLoop> found;
  for (llvm::Loop *loop : candidates)
    if (std::optional<CountedLoop> counted = recognize(*loop, evolution))
      found[loop->getHeader()] = *counted;
  return found;
}
