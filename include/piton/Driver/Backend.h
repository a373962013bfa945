// From the LLVM dialect to machine code.
#pragma once

#include "piton/Codegen/Target.h"
#include "piton/Runtime/Abi.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Support/Timing.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace piton {

/// A module as optimised LLVM IR, with line tables.
class LlvmProgram {
public:
  /// Null after a diagnostic.
  static std::unique_ptr<LlvmProgram> translate(ModuleOp lowered, bool optimize,
                                                TimingScope &timing);

  llvm::Module &getModule() { return *module; }
  /// Generating code uses the program up.
  SmallString<0> emit(llvm::CodeGenFileType kind);

  /// When the compile began, for showing its progress.
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

private:
  llvm::LLVMContext context;
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> module;
};

/// An object file, linked into this process and made known to debuggers.
class LoadedCode {
public:
  /// The constants that the object file only declares.
  struct Data {
    std::unique_ptr<llvm::MemoryBuffer> bytes;
    SmallVector<std::pair<std::string, size_t>> offsets;
  };

  /// With `tellPerf`, it also writes the dump that `perf inject --jit` reads.
  static llvm::Expected<LoadedCode> load(StringRef object, Data data, bool tellPerf);
  LoadedCode(LoadedCode &&) noexcept;
  LoadedCode &operator=(LoadedCode &&) noexcept;
  ~LoadedCode();

  llvm::Expected<abi::Entry> lookup(StringRef symbol);

private:
  LoadedCode(std::unique_ptr<llvm::orc::LLJIT> jit, Data data);

  Data data;

  std::unique_ptr<llvm::orc::LLJIT> jit;
};

} // namespace piton
