// Links a shared library with the system's C++ compiler.

#include "piton/Driver/Library.h"
#include "piton/Host/Errors.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace piton;

namespace {

/// A file that is removed again.
struct Scratch {
  llvm::Error create(StringRef suffix, StringRef contents) {
    int descriptor = -1;
    std::error_code problem = llvm::sys::fs::createTemporaryFile("piton", suffix, descriptor, path);
    if (!problem) {
      remover.setFile(path);
      llvm::sys::RemoveFileOnSignal(path);
      llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
      out << contents;
      out.close();
      problem = out.error();
      out.clear_error();
    }
    return problem ? makeError("cannot write a temporary file: {0}", problem.message())
                   : llvm::Error::success();
  }

  SmallString<128> path;
  llvm::FileRemover remover;
};

} // namespace

llvm::Expected<std::string> Library::link(StringRef object, StringRef name,
                                          const Linker &linker) const {
  llvm::ErrorOr<std::string> compiler = llvm::sys::findProgramByName(linker.compiler);
  if (!compiler)
    return makeError(
        "cannot find '{0}' to link with; install it, or name a C++ compiler with --linker",
        linker.compiler);
  std::string exports = "{ global:";
  for (StringRef role : kContextFunctions)
    exports += (" " + prefix + "_" + role + ";").str();
  for (const Function &function : functions)
    exports += " " + function.name + ";";
  Scratch input, script, output;
  if (llvm::Error error =
          llvm::joinErrors(input.create("o", object),
                           llvm::joinErrors(script.create("map", exports + " local: *; };\n"),
                                            output.create("so", ""))))
    return error;
  SmallString<128> runtime(linker.runtime);
  std::ignore = llvm::sys::fs::make_absolute(runtime);
  std::string problem, scriptFlag = ("--version-script=" + script.path).str(),
                       nameFlag = ("-soname=" + name).str();
  int status = llvm::sys::ExecuteAndWait(
      *compiler,
      {*compiler, "-shared", "-o", output.path, input.path, runtime, "-pthread", "-ldl", "-lm",
       "-Wl,--gc-sections,-z,defs", "-Xlinker", scriptFlag, "-Xlinker", nameFlag},
      std::nullopt, {}, 0, 0, &problem);
  auto linked = llvm::MemoryBuffer::getFile(output.path);
  if (status != 0 || !linked)
    return makeError("'{0}' could not link the library{1}{2}", linker.compiler,
                     problem.empty() ? "" : ": ", problem);
  return (*linked)->getBuffer().str();
}
