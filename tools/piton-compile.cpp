// Compiles a program ahead of time.

#include "piton/Driver/OutputFiles.h"
#include "piton/Driver/Tool.h"

using namespace piton;
namespace cl = llvm::cl;

static constexpr StringLiteral kOverview = R"(Compiles a Piton program, and shows the code.

EXAMPLE: piton-compile examples/leaky_relu.mlir --emit=asm --cpu=haswell
)";

enum class Emit : uint8_t { Llvm, Assembly };

static int compile(int argc, char **argv) {
  dropLlvmOptions();
  CompileFlags flags;
  cl::opt<Emit> emit("emit", cl::desc("What to write"), cl::init(Emit::Assembly),
                     cl::cat(toolOptions()),
                     cl::values(clEnumValN(Emit::Llvm, "llvm", "LLVM IR"),
                                clEnumValN(Emit::Assembly, "asm", "Assembly (default)")));
  cl::opt<std::string> output("o", cl::desc("Where to write it (default: standard output)"),
                              cl::value_desc("FILE"), cl::init("-"), cl::cat(toolOptions()));
  if (!flags.parse(argc, argv, kOverview))
    return Misused;
  if (llvm::sys::fs::is_regular_file(output) && llvm::sys::fs::equivalent(output, flags.file))
    return complain("-o names the source file", Misused);
  if (llvm::Error error = llvm::joinErrors(Target::named(flags.cpu).takeError(),
                                           OutputFiles::checkWritable(output)))
    return complain(std::move(error));

  Compilation compilation(flags);
  std::unique_ptr<LlvmProgram> program =
      succeeded(compilation.parse()) ? compilation.compile(/*watch=*/false) : nullptr;
  if (!program)
    return Failed;
  OutputFiles files;
  llvm::Error error = files.write(output, [&](raw_ostream &out) {
    if (emit == Emit::Llvm)
      program->printIr(out);
    else
      out << program->emit(llvm::CodeGenFileType::AssemblyFile);
  });
  if (!error)
    error = files.commit();
  return error ? complain(std::move(error)) : Succeeded;
}

int main(int argc, char **argv) {
  return runTool(argv[0], [&] { return compile(argc, argv); });
}
