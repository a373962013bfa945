// A compiled entry point, bound to arrays.
#pragma once

#include "piton/Conversion/EntryPoints.h"
#include "piton/Driver/Array.h"
#include "piton/Runtime/Launcher.h"

namespace piton {

/// The function that `name` or, if that is empty, the default rule picks from all but `except`.
llvm::Expected<EntryPoint> chooseEntryPoint(ModuleOp module, StringRef name, StringRef except = "");

class Invocation {
public:
  /// Checks the inputs against the signature, and adds the outputs that were left out.
  static llvm::Expected<Invocation> bind(const EntryPoint &entry, ArrayRef<Array> inputs);

  /// For testing that compiled code touches nothing past an array's end.
  llvm::Error moveToEndsOfPages();

  /// Gives the fault, if there is one.
  const runtime::Report *run(abi::Entry code, const runtime::LaunchOptions &options) {
    return launcher->run(code, slots.data(), options);
  }

  ArrayRef<Array> getArguments() const { return arguments; }

  /// The function's results, and then its `piton.out` arguments.
  SmallVector<Type> outputTypes() const;
  llvm::Expected<SmallVector<Array, 0>> outputs() const;

private:
  void fillSlots();

  EntryPoint entry;
  SmallVector<Array, 0> arguments;
  SmallVector<int64_t> slots;
  size_t firstResultSlot = 0;
  std::unique_ptr<runtime::Launcher> launcher = std::make_unique<runtime::Launcher>();
};

/// Shows a fault or a warning as a diagnostic at its line.
void emitReport(MLIRContext *context, const runtime::Report &report, DiagnosticSeverity severity,
                bool namesBlock);

} // namespace piton
