// A compiled entry point, bound to arrays.
#pragma once

#include "piton/Conversion/EntryPoints.h"
#include "piton/Host/Array.h"
#include "piton/Runtime/Watcher.h"

namespace piton {

/// The function that `name` or, if that is empty, the default rule picks from all but `except`.
llvm::Expected<EntryPoint> chooseEntryPoint(ModuleOp module, StringRef name, StringRef except = "");

/// An input that does not suit its parameter, whose line a host shows.
struct ParameterError : llvm::ErrorInfo<ParameterError> {
  ParameterError(Location location, std::string text) : location(location), text(std::move(text)) {}
  void log(raw_ostream &out) const override { out << text; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  /// Emits such an error as a diagnostic, and leaves an error with no text in its place.
  static llvm::Error emit(llvm::Error error);

  static inline char ID = 0; // NOLINT(readability-identifier-naming): LLVM's name for it.
  Location location;
  std::string text;
};

class Invocation {
public:
  /// Checks the inputs against the signature, and adds the outputs that were left out. The entry
  /// point and the launcher must outlive it.
  static llvm::Expected<Invocation> bind(const EntryPoint &entry, ArrayRef<Array> inputs,
                                         runtime::Launcher &launcher);

  /// For testing that compiled code touches nothing past an array's end.
  llvm::Error moveToEndsOfPages();

  /// Gives the fault, if there is one.
  const runtime::Report *run(abi::Entry code, const runtime::LaunchOptions &options) {
    return launcher->run(code, slots.data(), options);
  }

  const EntryPoint &getEntry() const { return *entry; }
  ArrayRef<Array> getArguments() const { return arguments; }

  /// The function's results, and then its `piton.out` arguments.
  SmallVector<Type> outputTypes() const;
  llvm::Expected<SmallVector<Array, 0>> outputs() const;

private:
  void fillSlots();

  const EntryPoint *entry = nullptr;
  SmallVector<Array, 0> arguments;
  SmallVector<int64_t, 16> slots;
  size_t firstResultSlot = 0;
  runtime::Launcher *launcher = nullptr;
};

/// Which of a call's `given` inputs its reference takes: all, if it has an argument for
/// each, and otherwise those that are no outputs. A C++ kernel also has sizes, a workspace and
/// tiling data, so there the reference takes the first inputs that suit it, and outputs only if it
/// needs them.
SmallVector<Array, 0> inputsForReference(const Invocation &call, ArrayRef<Array> given,
                                         const EntryPoint &reference);

} // namespace piton
