// What clang makes of a source file.
#pragma once

#include "piton/Frontend/AscendC/Frontend.h"

#include "llvm/IR/Module.h"

namespace piton::ascendc {

struct Parameter {
  enum Kind : uint8_t { Scalar, Pointer, StructByValue };

  Kind kind;
  /// Its name, round its line.
  NameLoc location;
  /// That of its argument in `lt`.
  Type type;
  /// The struct that it is, or points to, as `kStructAttr` has it; or null.
  DictionaryAttr layout = {};
};

struct Kernel {
  std::string name;
  Location location;
  std::vector<Parameter> parameters;
  llvm::Function *function = nullptr;
};

/// What the source calls the buffer or tensor that is made at a line and column.
using BufferNames = DenseMap<Location, StringAttr>;

struct ParsedSource {
  /// Only the user's own code has debug locations, so what is inlined from a header gets the
  /// call's.
  std::unique_ptr<llvm::Module> module;
  std::vector<Kernel> kernels;
  BufferNames bufferNames = BufferNames();
};

/// Gives nothing once it has reported an error.
std::optional<ParsedSource> parse(llvm::MemoryBufferRef source, const Options &options,
                                  llvm::LLVMContext &llvmContext, MLIRContext *context,
                                  raw_ostream &messages);

} // namespace piton::ascendc
