// What the command-line tools share.
#pragma once

#include "piton/Driver/Backend.h"
#include "piton/Driver/Pipeline.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

namespace piton {

enum ExitStatus : uint8_t { Succeeded = 0, Failed = 1, Misused = 2 };

/// Runs a tool's body so that neither deep input nor a lack of memory or disk ends in a signal.
int runTool(const char *programPath, function_ref<int()> body);

/// Prints "TOOL: error: MESSAGE", and gives the status.
int complain(const Twine &message, ExitStatus status = Failed);
inline int complain(llvm::Error error) { return complain(llvm::toString(std::move(error))); }

/// LLVM registers thousands of options as it loads, some with names that Piton needs. Call this
/// before making any.
void dropLlvmOptions();

/// The options that `--help` shows.
llvm::cl::OptionCategory &toolOptions();

/// The options of a tool that compiles a file.
struct CompileFlags {
  CompileFlags();
  /// Whether the command line is right; if not, it has said why.
  bool parse(int argc, char **argv, StringRef overview);

  llvm::cl::opt<std::string> file, cpu;
  llvm::cl::opt<char> level;
  llvm::cl::opt<bool> remarks;
};

/// One source file on its way to LLVM IR. Each step that fails has said why.
class Compilation {
public:
  explicit Compilation(const CompileFlags &flags);

  LogicalResult parse();
  std::unique_ptr<LlvmProgram> compile(bool watch);

  MLIRContext *getContext() { return &context; }
  ModuleOp getModule() { return *module; }
  const llvm::MemoryBuffer &getSource() {
    return *sources.getMemoryBuffer(sources.getMainFileID());
  }
  TimingScope &getTiming() { return timing; }
  /// Prints the `--mlir-timing` report, if it was asked for.
  void stopTiming();

private:
  const CompileFlags &flags;
  llvm::SourceMgr sources;
  MLIRContext context;
  SourceMgrDiagnosticHandler diagnostics;
  std::optional<DefaultTimingManager> timer;
  TimingScope timing;
  OwningOpRef<ModuleOp> module;
};

} // namespace piton
