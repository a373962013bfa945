// Compiles a program ahead of time.

#include "piton/Driver/Library.h"
#include "piton/Driver/Source.h"
#include "piton/Driver/Tool.h"
#include "piton/Host/Array.h"
#include "piton/Host/OutputFiles.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace piton;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static constexpr StringLiteral kOverview =
    R"(Compiles a Piton program, or an Ascend C kernel, into a C library or Ascend C, or shows its code.

For a library, add --emit=shared -o libNAME.so --header NAME.h.

EXAMPLE: piton-compile examples/leaky_relu.mlir --emit=asm --cpu=haswell
)";

namespace {

using FileNames = std::set<std::string>;

enum class Emit : uint8_t { AscendC, Llvm, Assembly, Object, Shared };

struct Flags : CompileFlags {
  cl::cat ours{toolOptions()};
  cl::opt<Emit> emit{
      "emit", ours, cl::desc("What to write"), cl::init(Emit::Assembly),
      cl::values(
          clEnumValN(Emit::AscendC, "ascendc",
                     "The kernels as Ascend C; a tensor program gets kernels first"),
          clEnumValN(Emit::Llvm, "llvm", "LLVM IR"),
          clEnumValN(Emit::Assembly, "asm", "Assembly (default)"),
          clEnumValN(Emit::Object, "obj", "An object, to link with libPitonRuntime.a"),
          clEnumValN(Emit::Shared, "shared", "A shared library that needs nothing of Piton's"))};
  cl::opt<std::string> output{"o", ours, cl::value_desc("FILE"), cl::init("-"),
                              cl::desc("Where to write it (default: standard output)")};
  cl::opt<std::string> header{"header", ours, cl::value_desc("FILE"),
                              cl::desc("Where to write the C header")};
  cl::opt<std::string> depfile{"depfile", ours, cl::value_desc("FILE"),
                               cl::desc("Where to write the files that were read, as a Make rule")};
  cl::opt<std::string> prefix{
      "prefix", ours, cl::value_desc("NAME"),
      cl::desc("What the C names start with (default: the source file's stem)")};
  cl::opt<std::string> triple{"triple", ours, cl::value_desc("T"),
                              cl::desc("The system to compile for, such as aarch64-linux-gnu; any "
                                       "CPU of it, unless --cpu names one")};
  cl::opt<std::string> linker{
      "linker", ours, cl::value_desc("PROGRAM"),
      cl::desc("The C++ compiler that links a shared library (default: c++, or T-g++)")};
  cl::opt<std::string> runtime{"runtime", ours, cl::value_desc("FILE"),
                               cl::desc("The libPitonRuntime.a to link (default: this system's)")};

  cl::opt<int64_t> blocks{
      "blocks", ours, cl::value_desc("N"), cl::init(DeviceOptions().blocks),
      cl::desc("With --emit=ascendc, the blocks that a tensor program is tiled for (default: 8)")};
  cl::opt<int64_t> localBytes{
      "local-bytes", ours, cl::value_desc("N"), cl::init(DeviceOptions().localBytes),
      cl::desc("With --emit=ascendc, the size of the Unified Buffer (default: 196608)")};

  bool hasExports() const { return emit >= Emit::Object || !header.empty(); }

  /// What is wrong with the command line, or an empty string.
  std::string findMisuse(const FileNames &sources) const {
    const std::array written = {&output, &header, &depfile};
    auto spelling = [](const cl::Option *flag) {
      return (flag->ArgStr == "o" ? "-" : "--") + flag->ArgStr.str();
    };
    for (auto [position, flag] : llvm::enumerate(written)) {
      for (const std::string &source : sources)
        if (OutputFiles::wouldReplace(*flag, source))
          return spelling(flag) + " names the source file" +
                 (source == file ? "" : " '" + source + "'");
      for (const auto *earlier : ArrayRef(written).take_front(position))
        if (!flag->empty() && OutputFiles::areOneFile(*flag, *earlier))
          return spelling(earlier) + " and " + spelling(flag) + " name one file";
    }
    if (emit >= Emit::Object && output.getNumOccurrences() == 0)
      return "--emit=obj and --emit=shared need a file: add -o FILE";
    if (emit != Emit::AscendC && blocks.getNumOccurrences() + localBytes.getNumOccurrences() != 0)
      return "--blocks and --local-bytes are for --emit=ascendc";
    if (emit == Emit::AscendC && !header.empty())
      return "--header is for a library, and --emit=ascendc writes none";
    return "";
  }
};

llvm::Expected<Library::Linker> findLinker(const Flags &flags, const Target &target,
                                           const char *program) {
  Library::Linker linker{flags.linker, flags.runtime};
  if (linker.compiler.empty())
    linker.compiler =
        target.isForeign() ? (target.triple.getArchName() + "-linux-gnu-g++").str() : "c++";
  if (linker.runtime.empty() && target.isForeign())
    return makeError(
        "a shared library for {0} needs the runtime built for it: give --runtime=FILE, as "
        "docs/libraries.md shows",
        target.triple.getArchName());
  if (linker.runtime.empty()) {
    std::string tool = fs::getMainExecutable(program, reinterpret_cast<void *>(&findLinker));
    linker.runtime = (path::parent_path(path::parent_path(tool)) + "/lib/libPitonRuntime.a").str();
  }
  if (!fs::is_regular_file(linker.runtime))
    return makeError("cannot find the runtime '{0}'; name libPitonRuntime.a with --runtime",
                     linker.runtime);
  return linker;
}

void printRule(StringRef target, const FileNames &sources, raw_ostream &out) {
  auto print = [&](StringRef name) {
    SmallString<128> absolute(name);
    std::ignore = fs::make_absolute(absolute);
    for (char letter : absolute)
      out << (letter == ' ' || letter == '#' ? "\\" : (letter == '$' ? "$" : "")) << letter;
  };
  print(target);
  out << ": ";
  llvm::interleave(sources, out, print, " \\\n  ");
  out << '\n';
}

llvm::Error writeFiles(const Flags &flags, StringRef code, const Library *library,
                       const FileNames &sources) {
  OutputFiles files;
  llvm::Error error = files.write(flags.output, [&](raw_ostream &out) { out << code; });
  if (!error && !flags.header.empty())
    error = files.write(flags.header, [&](raw_ostream &out) { library->printHeader(out); });
  if (!error && !flags.depfile.empty())
    error = files.write(flags.depfile,
                        [&](raw_ostream &out) { printRule(flags.output, sources, out); });
  return error ? std::move(error) : files.commit();
}

llvm::Error writeOutputs(const Flags &flags, ModuleOp module, LlvmProgram &program,
                         const FileNames &sources, const char *tool) {
  Library library(flags.prefix.empty() ? path::stem(flags.file) : StringRef(flags.prefix),
                  findEntryPoints(module));
  if (flags.hasExports()) {
    library.warnOfNumberedNames();
    library.addExports(program.getModule(), Target::of(module));
  }
  std::string code;
  if (flags.emit == Emit::Llvm)
    llvm::raw_string_ostream(code) << program.getModule();
  else
    code = program
               .emit(flags.emit == Emit::Assembly ? llvm::CodeGenFileType::AssemblyFile
                                                  : llvm::CodeGenFileType::ObjectFile)
               .str();
  if (flags.emit == Emit::Shared) {
    llvm::Expected<Library::Linker> linker = findLinker(flags, Target::of(module), tool);
    if (llvm::Error error =
            linker ? library.link(code, path::filename(flags.output), *linker).moveInto(code)
                   : linker.takeError())
      return error;
  }
  return writeFiles(flags, code, &library, sources);
}

int compile(int argc, char **argv) {
  dropLlvmOptions();
  Flags flags;
  if (!flags.parse(argc, argv, kOverview))
    return Misused;
  FileNames sources = {flags.file};
  if (std::string misuse = flags.findMisuse(sources); !misuse.empty())
    return complain(misuse, Misused);
  if (llvm::Error error = llvm::joinErrors(Target::named(flags.cpu, flags.triple).takeError(),
                                           OutputFiles::checkWritable(flags.output)))
    return complain(std::move(error));

  llvm::Expected<SourceOptions> how = flags.sourceOptions(flags.file);
  if (!how)
    return complain(how.takeError(), Misused);

  PipelineOptions options = flags.pipelineOptions();
  options.triple = flags.triple;
  Compilation compilation(options, llvm::errs(), /*followsFlags=*/true);
  how->cpp.filesRead = &sources;
  if (failed(compilation.parse(readSource(flags.file), how->cpp)))
    return Failed;
  // A kernel's own header may well have the name that its C header is given.
  if (std::string misuse = flags.findMisuse(sources); !misuse.empty())
    return complain(misuse, Misused);
  if (llvm::Error error = how->markOutputs(compilation.getModule()))
    return complain(std::move(error));
  if (flags.emit == Emit::AscendC) {
    FailureOr<std::string> code = compilation.writeAscendC({flags.blocks, flags.localBytes});
    if (failed(code))
      return Failed;
    llvm::Error error = writeFiles(flags, *code, nullptr, sources);
    return error ? complain(std::move(error)) : Succeeded;
  }
  for (const EntryPoint &entry : findEntryPoints(compilation.getModule()))
    if (flags.hasExports() &&
        !llvm::all_of(llvm::concat<const Type>(entry.type.getInputs(), entry.type.getResults()),
                      isHostType))
      emitWarning(entry.location) << "'@" << entry.name
                                  << "' is left out of the library, since C can pass only dense "
                                     "tensors, memrefs and scalars; make it private";
  std::unique_ptr<LlvmProgram> program = compilation.compile();
  if (!program)
    return Failed;
  if (compilation.isWatched() && flags.emit >= Emit::Object)
    return complain(
        "this program was lowered for the checker, which a library cannot run; compile its source");
  llvm::Error error = writeOutputs(flags, compilation.getModule(), *program, sources, argv[0]);
  return error ? complain(std::move(error)) : Succeeded;
}

} // namespace

extern "C" int pitonCompileMain(int argc, char **argv) {
  return runTool(argv[0], [&] { return compile(argc, argv); });
}
