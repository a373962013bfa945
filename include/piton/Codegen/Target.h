// What the back end knows about the CPU that it generates code for.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

#include <memory>
#include <string>

namespace mlir {
class ModuleOp;
class Operation;
} // namespace mlir

namespace piton {

struct Target {
  /// "host" and "native" mean this machine. So does an empty name, unless there is a triple: then
  /// it means any CPU of that.
  static llvm::Expected<Target> named(StringRef cpu, StringRef triple = "");
  /// The target of the enclosing module. One that has none gets the host's, for good.
  static Target of(Operation *op);
  /// Records the target, or fails if the module has been compiled for another.
  LogicalResult attachTo(ModuleOp module) const;

  std::unique_ptr<llvm::TargetMachine> createMachine(llvm::CodeGenOptLevel level) const;
  /// LLVM's names for the extensions that generated code may use.
  std::vector<std::string> instructionSets() const;

  /// Fails, naming an instruction set, if this machine cannot run the target's code.
  llvm::Error checkHostCanRun() const;

  /// How many elements of this size fill a register.
  int64_t lanesOf(int64_t elementBytes) const { return vectorBits / 8 / elementBytes; }

  bool isForeign() const;
  /// The name for any CPU of its architecture.
  StringRef baseline() const { return triple.isX86() ? "x86-64" : "generic"; }

  llvm::Triple triple;
  std::string cpu;
  /// In LLVM's spelling, on top of those that the CPU's name implies.
  std::string features;

  int64_t vectorBits = 128;
  int64_t vectorRegisters = 16;
  int64_t cacheLineBytes = 64;
  /// The first and the second data cache of one core.
  int64_t l1Bytes = 32 << 10, l2Bytes = 256 << 10;
  /// Whether loads and stores of every element type can be masked at no cost.
  bool hasMaskRegisters = false;
  /// Whether arithmetic and a blend are quicker than the same arithmetic under a mask.
  bool prefersBlends = false;
  bool hasFma = false;
  bool hasHalfConversion = false;
  bool hasRounding = false;
  /// For x86's `vscalefps` and `vrangeps`.
  bool hasAvx512 = false;
  /// Whether it has an instruction for the dot products of 16-bit integers, of bytes, and of bf16.
  bool hasShortDot = false, hasByteDot = false, hasBf16Dot = false;
};

} // namespace piton
