// The pipelines: from a program to the LLVM dialect, and to kernels for the device.
#pragma once

#include "piton/Runtime/CheckOptions.h"
#include "piton/Support/MLIR.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Pass/PassManager.h"

namespace piton {

struct PipelineOptions {
  /// Off for `-O0`.
  bool optimize = true;
  /// Whether the code reports to the checker.
  bool watch = false;
  bool remarks = false;
  /// Empty for the host.
  std::string cpu = {}, triple = {};
  /// Whether the host can stop the code while it runs.
  bool pollsForStop = false;
  /// What is lowered here must not stop the compiled code either.
  runtime::CheckOptions checker = {};
};

/// It leaves `--lt-warn-capacity` to its caller, since `piton-opt` runs that ahead of any passes.
void buildCpuPipeline(OpPassManager &passes, const PipelineOptions &options);

struct DeviceOptions {
  int64_t blocks = 8, localBytes = abi::kUnifiedBufferBytes;
};

/// `--convert-nd-to-lt`.
void buildKernelGenerator(OpPassManager &passes, const DeviceOptions &device);
/// Prepares `lt` kernels to be printed as Ascend C.
void buildDevicePipeline(OpPassManager &passes, const DeviceOptions &device);

/// Ahead of each of Piton's passes, adds those that it needs and that do not come earlier.
LogicalResult addPrerequisites(OpPassManager &passes);

/// Piton's dialects, and all of upstream's, so that any op gets a fitting message.
void registerDialects(DialectRegistry &registry);
/// Piton's passes, and its two pipelines.
void registerPasses();

} // namespace piton
