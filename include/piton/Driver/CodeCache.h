// Compiled programs on disk, for later processes of the same user.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/IR/BuiltinOps.h"

#include <filesystem>

namespace piton {

/// No failure here is an error: without the cache, a program is only compiled again.
class CodeCache {
public:
  using Key = std::array<uint8_t, 32>;
  struct Entry {
    /// The lowered module as bytecode, with nothing in it but the declarations of its entry points.
    std::string interface;
    std::string object;
  };

  /// The one that the environment names. There is none if it is turned off, or is not private.
  static std::optional<CodeCache> open();

  /// `settings` is all else that decides the code. The key also covers Piton's and LLVM's builds.
  Key keyOf(ModuleOp module, StringRef settings) const;
  std::optional<Entry> find(const Key &key) const;
  void store(const Key &key, const Entry &entry) const;

private:
  std::filesystem::path pathOf(const Key &key) const;
  void evictOldest() const;

  std::filesystem::path folder;
  uint64_t mostBytes = 0;
  std::string builds;
};

} // namespace piton
