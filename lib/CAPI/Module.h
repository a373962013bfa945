// A compiled module, which several threads may call.
#pragma once

#include "Lease.h"
#include "Tensors.h"
#include "piton-c/Piton.h"
#include "piton/Driver/Compilation.h"
#include "piton/Driver/Invocation.h"
#include "piton/Runtime/Explanation.h"

#include <map>

struct PitonFunction {
  PitonModule *module;
  piton::EntryPoint entry;
  piton::abi::Entry code;
  std::string type;
  /// Of each argument.
  std::vector<std::string> elements;
};

struct PitonModule {
  /// A variable is read and written through two functions that are added to the program.
  struct Variable {
    std::string name;
    PitonFunction read, write;
  };
  struct Callback {
    PitonCallback function;
    void *user;
  };

  struct Page {
    std::vector<piton::runtime::SourceFile> sources;
    std::string html = {};
  };

  struct Request {
    const PitonFunction &function;
    llvm::ArrayRef<DLManagedTensor *> inputs;
    DLManagedTensor **outputs;
    Page *page = nullptr;
  };

  PitonModule(const PitonOptions &options, const piton::runtime::CheckOptions &checker,
              bool explains);

  /// These two give what they have to say to `messages`.
  bool compile(llvm::StringRef source, llvm::StringRef name, const piton::SourceOptions &how,
               std::string &messages);
  /// It makes all the calls in one turn, and none of them if any has the wrong inputs.
  bool call(llvm::ArrayRef<Request> requests, const PitonCallOptions &options,
            std::string &messages);

  void setCallback(const std::string &name, Callback callback);
  Callback callbackNamed(const std::string &name);
  const piton::capi::TensorConverter &getConverter() const { return converter; }

  std::vector<PitonFunction> functions;
  std::vector<Variable> variables;

private:
  llvm::Error load(llvm::StringRef source, llvm::StringRef name, const piton::SourceOptions &how);
  llvm::Error runAll(llvm::ArrayRef<Request> requests, const PitonCallOptions &options,
                     std::string &messages);
  llvm::Expected<piton::Invocation> bind(const Request &request,
                                         piton::runtime::Launcher &launcher);
  llvm::Error run(const Request &request, piton::Invocation &invocation, piton::capi::Lease &lease,
                  const PitonCallOptions &options, std::string &messages);
  mlir::LogicalResult report(const piton::Invocation &invocation,
                             const piton::runtime::Watcher *watcher,
                             const piton::runtime::Report *fault, bool namesBlock,
                             std::string &messages);

  int threads;
  std::string rendered;
  llvm::raw_string_ostream renderer{rendered};
  piton::Compilation compilation;
  piton::capi::TensorConverter converter;
  bool isWatched = false;
  std::optional<piton::LoadedCode> code;

  std::map<std::string, Callback> callbacks;
  piton::capi::Launchers launchers;
};

namespace piton::capi {
/// What `pitonGenerate` gives.
std::optional<std::string> generate(StringRef source, bool asAscendC, const DeviceOptions &device,
                                    std::string &messages);
} // namespace piton::capi
