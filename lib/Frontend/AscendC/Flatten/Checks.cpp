// Gives a meaning, or an error at its line, to what C++ leaves undefined. LLVM's passes would
// otherwise take it never to happen.

#include "../Recorded.h"
#include "Flatten.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace piton::ascendc;

/// `failure` is a call that never returns, such as a handler of clang's sanitizer.
static void requireInPlaceOf(IRBuilderBase &builder, Value *holds, CallInst *failure) {
  StringRef name = failure ? failure->getCalledOperand()->getName() : "";
  auto *test = dyn_cast<ICmpInst>(holds);
  SmallVector<Value *, 2> operands;
  if (test)
    operands = {test->getOperand(0), test->getOperand(1)};
  if (name.starts_with("__ubsan_handle_out_of_bounds"))
    require(builder, holds, "bounds",
            test ? "has the index {0} in an array of {1}" : "has an index outside its array",
            operands);
  else if (name.starts_with("__ubsan_handle_divrem"))
    require(builder, holds, "arithmetic", "divides by zero");
  else if (name.starts_with("__ubsan_handle_shift"))
    require(builder, holds, "arithmetic",
            test ? "shifts by {0} bits, but its type allows 0 to {1}"
                 : "shifts by more bits than its type allows",
            operands);
  else if (name.starts_with("__ubsan_handle_missing_return"))
    require(builder, holds, "assertion", "ends without the value that it must return");
  else if (name == "__assert_fail")
    require(builder, holds, "assertion",
            ("fails: " + textOf(failure->getArgOperand(0)).value_or("")).str());
  else
    require(builder, holds, "assertion", "stops the kernel, or was thought never to run");
}

/// A check becomes straight code, so that a loop with checks still has one exit.
static void replaceDeadEnd(BasicBlock &block) {
  Instruction *end = block.getTerminator();
  auto *failure = dyn_cast_if_present<CallInst>(end->getPrevNode());
  if (failure && !(failure->doesNotReturn() && failure->getCalledFunction() &&
                   failure->getCalledFunction()->isDeclaration()))
    failure = nullptr;
  DebugLoc line = (failure ? failure : end)->getDebugLoc();
  for (BasicBlock *before : to_vector(predecessors(&block))) {
    auto *branch = dyn_cast<BranchInst>(before->getTerminator());
    if (&block.front() != failure || !branch || !branch->isConditional())
      continue;
    IRBuilder<> builder(branch);
    builder.SetCurrentDebugLocation(line);
    bool failsIfTrue = branch->getSuccessor(0) == &block;
    Value *condition = branch->getCondition();
    requireInPlaceOf(builder, failsIfTrue ? builder.CreateNot(condition) : condition, failure);
    branch->setCondition(builder.getInt1(!failsIfTrue));
  }

  IRBuilder<> builder(end);
  builder.SetCurrentDebugLocation(line);
  requireInPlaceOf(builder, builder.getFalse(), failure);
  Type *result = block.getParent()->getReturnType();
  builder.CreateRet(result->isVoidTy() ? nullptr : Constant::getNullValue(result));
  end->eraseFromParent();
  if (failure)
    eraseForZero(*failure);
}

static void saturate(CastInst &cast) {
  IRBuilder<> builder(&cast);
  cast.replaceAllUsesWith(builder.CreateIntrinsic(
      cast.getType(), isa<FPToSIInst>(cast) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
      cast.getOperand(0)));
  cast.eraseFromParent();
}

static void rewriteLibraryCall(CallInst &call) {
  StringRef name = call.getCalledOperand()->getName();
  IRBuilder<> builder(&call);
  if (name == "printf")
    record(builder, name, SmallVector<Value *>(call.args()));
  if (name == "llvm.trap")
    requireInPlaceOf(builder, builder.getFalse(), &call);
  // Nothing runs after a kernel, so no global is destroyed.
  if (name == "printf" || name == "llvm.trap" || name == "__cxa_atexit")
    eraseForZero(call);
  // Otherwise a pass would end the block there, and the error would be lost with the rest.
  else if (call.doesNotReturn() && call.getCalledFunction()) {
    call.removeFnAttr(Attribute::NoReturn);
    call.getCalledFunction()->removeFnAttr(Attribute::NoReturn);
  }
}

/// LLVM's passes may take memory for each of its bytes.
static void refuseIfHuge(AllocaInst &variable) {
  constexpr uint64_t kMostBytes = 1 << 26;
  uint64_t bytes =
      variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
  if (bytes <= kMostBytes || variable.use_empty())
    return;
  variable.setDebugLoc(cast<Instruction>(variable.user_back())->getDebugLoc());
  refuse(variable, "this variable has " + Twine(bytes) +
                       " bytes, over the limit of 64 MiB; keep large data in global memory");
}

void piton::ascendc::defineBehaviour(Function &function) {
  for (BasicBlock &block : function)
    if (isa<UnreachableInst>(block.getTerminator()))
      replaceDeadEnd(block);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isa<FPToSIInst, FPToUIInst>(instruction))
      saturate(cast<CastInst>(instruction));
    else if (IRBuilder<> builder(&instruction); isa<IndirectBrInst>(instruction))
      refuse(builder, "'goto *' is missing from Piton; use a switch");
    else if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      refuseIfHuge(*variable);
    else if (auto *call = dyn_cast<CallInst>(&instruction))
      rewriteLibraryCall(*call);
  }
  removeUnreachableBlocks(function);
  for (BasicBlock &block : make_early_inc_range(function))
    MergeBlockIntoPredecessor(&block);
}
