// Ascend C in, `lt` out.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <set>

namespace piton::ascendc {

struct Options {
  /// What -I and -D give.
  std::vector<std::string> includeFolders, macros;
  /// The host's header that defines the tiling struct, if any.
  std::string tilingHeader;
  uint64_t tilingKey = 0;
  /// The kernels to translate; by default, all. "add<half>" names an instance of a template.
  std::vector<std::string> kernels = {};

  /// If given, it gets the name of each file that clang reads.
  std::set<std::string> *filesRead = nullptr;

  bool operator==(const Options &) const = default;
};

/// A GlobalTensor with no array is a view from this far ahead of some other one.
inline constexpr int64_t kOffsetOfNoArray = -(int64_t{1} << 45);

/// Whether a file of this name holds C++.
bool isSourceName(StringRef name);

/// Gives a function for each kernel, or null. Clang's errors go to `messages`, and the others to
/// the context.
OwningOpRef<ModuleOp> translate(llvm::MemoryBufferRef source, const Options &options,
                                MLIRContext *context, raw_ostream &messages);

/// What Ascend C calls the op `lt.MNEMONIC`.
std::string apiNameOf(StringRef mnemonic);
/// Rewords a message about `lt` ops for the author of a kernel: `lt.data_copy` becomes `DataCopy`.
std::string withApiNames(std::string_view message);
void useApiNames(Diagnostic &diagnostic);

} // namespace piton::ascendc
