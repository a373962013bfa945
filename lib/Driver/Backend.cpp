// From the LLVM dialect to LLVM IR, assembly and object code.

#include "piton/Driver/Backend.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"

using namespace piton;

/// The code is already vectorized and unrolled, so LLVM has only to tidy it. Its usual pipeline
/// takes several times as long, and finds nothing more.
static constexpr StringLiteral kPasses =
    "function(sroa,early-cse,instsimplify,simplifycfg),ipsccp,deadargelim,globaldce,"
    "function(loop-mssa(loop-rotate,licm),instcombine<no-verify-fixpoint>,simplifycfg,early-cse,"
    "adce)";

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
  llvm::cantFail(builder.parsePassPipeline(
      passes, getenv("PITON_PASSES") ? StringRef(getenv("PITON_PASSES")) : StringRef(kPasses)));
  passes.run(module, modules);
}

std::unique_ptr<LlvmProgram> LlvmProgram::translate(ModuleOp lowered, bool optimize,
                                                    TimingScope &timing) {
  auto program = std::make_unique<LlvmProgram>();
  Target target = Target::of(lowered);
  program->machine =
      target.createMachine(optimize ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None);
  TimingScope translation = timing.nest("Translate to LLVM IR");
  program->module = translateModuleToLLVMIR(lowered, program->context, "piton");
  if (!program->module)
    return nullptr;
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
  }
  return program;
}

void LlvmProgram::printIr(raw_ostream &out) const { module->print(out, nullptr); }

SmallString<0> LlvmProgram::emit(llvm::CodeGenFileType kind) {
  SmallString<0> code;
  llvm::raw_svector_ostream out(code);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, out, nullptr, kind);
  passes.run(*module);
  return code;
}
