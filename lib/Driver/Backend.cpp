// From the LLVM dialect to LLVM IR, assembly and object code.

#include "piton/Driver/Backend.h"
#include "Progress.h"
#include "Scheduler.h"
#include "Weights.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"

using namespace piton;

/// The code is already vectorized and unrolled, so LLVM has only to tidy it. InstCombine is left
/// out: it moves selects across f16 conversions, which costs up to 15%.
static constexpr StringLiteral kPasses =
    "function(sroa,early-cse,instsimplify,simplifycfg),ipsccp,deadargelim,globaldce,"
    "function(loop-mssa(loop-rotate,licm),instsimplify,simplifycfg,early-cse,"
    "adce)";

/// Where a constant mask has a single lane, LLVM 22's x86 back end turns a store of narrowed
/// elements into a scalar store of the wide type, which overwrites the next element.
static void scalarizeOneLaneStores(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *store = dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!store || store->getIntrinsicID() != llvm::Intrinsic::masked_store ||
        !isa<llvm::Constant>(store->getArgOperand(2)))
      continue;
    auto *mask = cast<llvm::Constant>(store->getArgOperand(2));
    // This takes every lane of a `zeroinitializer` to be active.
    APInt active = llvm::possiblyDemandedEltsInMask(mask);
    if (mask->isNullValue() || !active.isPowerOf2())
      continue;
    llvm::IRBuilder<> builder(store);
    llvm::Value *element = builder.CreateExtractElement(store->getArgOperand(0), active.logBase2());
    llvm::Value *address =
        builder.CreateConstGEP1_64(element->getType(), store->getArgOperand(1), active.logBase2());
    builder.CreateAlignedStore(element, address, llvm::Align(1));
    store->eraseFromParent();
  }
}

/// Keeps the back end from folding a select into the arithmetic that feeds it.
static void keepBlends(llvm::Function &function) {
  for (llvm::Instruction &choice : llvm::instructions(function)) {
    if (!isa<llvm::SelectInst>(choice) || !isa<llvm::FCmpInst>(choice.getOperand(0)) ||
        !choice.getType()->isVectorTy() || !choice.getType()->isFPOrFPVectorTy())
      continue;
    for (llvm::Use &arm : llvm::drop_begin(choice.operands()))
      if (isa<llvm::BinaryOperator>(arm) && arm->hasOneUse())
        arm.set(llvm::IRBuilder<>(&choice).CreateArithmeticFence(arm, arm->getType()));
  }
}

static void runPasses(llvm::Module &module, llvm::TargetMachine *machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(passes, kPasses));
  passes.run(module, modules);
}

static bool givesMaskAmongResults(const llvm::Function &function) {
  return function.getReturnType()->isAggregateType() &&
         llvm::any_of(function.getReturnType()->subtypes(), [](llvm::Type *type) {
           while (type->isArrayTy())
             type = type->getArrayElementType();
           return type->isVectorTy() && type->isIntOrIntVectorTy(1);
         });
}

std::unique_ptr<LlvmProgram> LlvmProgram::translate(ModuleOp lowered, bool optimize,
                                                    TimingScope &timing) {
  auto program = std::make_unique<LlvmProgram>();
  Target target = Target::of(lowered);
  program->machine =
      target.createMachine(optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None);
  TimingScope translation = timing.nest("Translate to LLVM IR");
  SmallVector<Weight> weights = detachWeights(lowered);
  program->module = translateModuleToLLVMIR(lowered, program->context, "piton");
  if (!program->module)
    return nullptr;
  embedWeights(*program->module, weights);
  translation.stop();

  llvm::Module &module = *program->module;
  module.setDataLayout(program->machine->createDataLayout());
  module.setTargetTriple(program->machine->getTargetTriple());
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("target-cpu", target.cpu);
    function.addFnAttr("prefer-vector-width", std::to_string(target.vectorBits));
    function.setDoesNotThrow();
    // So that debuggers and profilers can walk the stack.
    function.setUWTableKind(llvm::UWTableKind::Async);
  }
  if (optimize) {
    TimingScope scope = timing.nest("Optimise LLVM IR");
    runPasses(module, program->machine.get());
    llvm::for_each(module, scalarizeOneLaneStores);
    if (target.prefersBlends)
      llvm::for_each(module, keepBlends);
  } else if (llvm::any_of(module, givesMaskAmongResults)) {
    // With AVX-512, the fast instruction selector looks for such a mask in the wrong register.
    program->machine->setOptLevel(llvm::CodeGenOptLevel::Less);
  }
  return program;
}

SmallString<0> LlvmProgram::emit(llvm::CodeGenFileType kind) {
  limitScheduler();
  Progress progress("generating machine code", start);
  SmallString<0> code;
  llvm::raw_svector_ostream out(code);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, out, nullptr, kind);
  passes.run(*module);
  return code;
}
