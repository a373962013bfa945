// One source on its way to machine code, or to Ascend C.
#pragma once

#include "piton/Driver/Backend.h"
#include "piton/Driver/CodeCache.h"
#include "piton/Driver/Pipeline.h"
#include "piton/Driver/SourceOptions.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace piton {

/// Each step that fails has said why.
class Compilation {
public:
  /// With `followsFlags`, MLIR's debugging and timing flags apply.
  Compilation(PipelineOptions options, raw_ostream &messages, bool followsFlags);

  /// The buffer's name says whether it holds C++.
  LogicalResult parse(std::unique_ptr<llvm::MemoryBuffer> source, const ascendc::Options &cpp = {});
  /// Adds another source's symbols, privately, and gives the name that `function` of it now has.
  FailureOr<std::string> addSource(std::unique_ptr<llvm::MemoryBuffer> source, StringRef function);
  std::unique_ptr<LlvmProgram> compile();
  /// Turns the module's tensor programs into launches of `lt` kernels, if it has any.
  LogicalResult generateKernels(const DeviceOptions &device);
  /// Generates kernels as above, and prints all kernels as Ascend C.
  FailureOr<std::string> writeAscendC(const DeviceOptions &device);
  /// Whether the compiled code needs a `Watcher`.
  bool isWatched();
  /// Those that were given, and those that the program records.
  runtime::CheckOptions checkOptions() const;
  struct LoadOptions {
    bool usesCache = true, tellsPerf = false;
  };
  /// Compiles the program, or finds it in the cache, and links it into this process. The module
  /// then has at least its attributes and its entry points. An error without text has been
  /// reported.
  llvm::Expected<LoadedCode> compileAndLoad(LoadOptions how);

  MLIRContext *getContext() { return &context; }
  ModuleOp getModule() { return *module; }
  /// Types and messages stay available.
  void dropModule() { module = nullptr; }
  const llvm::MemoryBuffer &getSource() {
    return *sources.getMemoryBuffer(sources.getMainFileID());
  }

private:
  OwningOpRef<ModuleOp> parseMlir(llvm::SourceMgr &from);
  void addPasses(OpPassManager &passes) const;
  LogicalResult run(function_ref<void(OpPassManager &)> build);
  LogicalResult lower();
  std::unique_ptr<LlvmProgram> translate();
  std::string describeSettings();
  FailureOr<std::string> compileToObject(const CodeCache *cache);

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  PipelineOptions options;
  raw_ostream &messages;
  bool followsFlags;
  llvm::SourceMgr sources;
  MLIRContext context;
  SourceMgrDiagnosticHandler diagnostics;
  std::optional<ScopedDiagnosticHandler> rewording;
  std::optional<DefaultTimingManager> timer;
  TimingScope timing;
  OwningOpRef<ModuleOp> module;
};

} // namespace piton
