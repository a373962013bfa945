// What the command-line tools share.
#pragma once

#include "piton/Driver/Compilation.h"

#include "llvm/Support/CommandLine.h"

namespace piton {

enum ExitStatus : uint8_t { Succeeded = 0, Failed = 1, Misused = 2 };

/// Runs a tool's body so that neither deep input nor a lack of memory or disk ends in a signal.
int runTool(const char *programPath, function_ref<int()> body);

/// Prints "TOOL: error: MESSAGE", and gives the status.
int complain(const Twine &message, ExitStatus status = Failed);
/// An error with no text has been reported already.
inline int complain(llvm::Error error, ExitStatus status = Failed) {
  std::string message = llvm::toString(std::move(error));
  return message.empty() ? status : complain(message, status);
}

/// LLVM registers thousands of options as it loads, some with names that Piton needs. Call this
/// before making any.
void dropLlvmOptions();

/// The options that `--help` shows.
llvm::cl::OptionCategory &toolOptions();

/// The options that say how to read a source.
struct SourceFlags {
  SourceFlags();
  /// With `isEntryFree`, `--entry` may also name a function of an MLIR source.
  llvm::Expected<SourceOptions> sourceOptions(StringRef file, bool isEntryFree = false) const;

  llvm::cl::list<std::string> includeFolders, macros, outs;
  llvm::cl::opt<std::string> entry, tilingHeader, tilingKey;
};

/// The options of a tool that compiles a file.
struct CompileFlags : SourceFlags {
  CompileFlags();
  /// Whether the command line is right; if not, it has said why.
  bool parse(int argc, char **argv, StringRef overview);
  PipelineOptions pipelineOptions() const;

  llvm::cl::opt<std::string> file, cpu;
  llvm::cl::opt<char> level;
  llvm::cl::opt<bool> remarks;
};

} // namespace piton
