// The format version that bytecode records for each of Piton's dialects.
#pragma once

#include "piton/Support/MLIR.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

namespace piton {

/// A change to what a stored op means raises this, and adds a migration to `upgradeFromVersion`.
inline constexpr uint64_t kFormatVersion = 1;

struct VersionedBytecode : BytecodeDialectInterface {
  explicit VersionedBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  struct Version : DialectVersion {
    uint64_t number = 0;
  };

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(kFormatVersion);
  }

  std::unique_ptr<DialectVersion> readVersion(DialectBytecodeReader &reader) const override {
    auto version = std::make_unique<Version>();
    if (failed(reader.readVarInt(version->number)))
      return nullptr;
    if (version->number <= kFormatVersion)
      return version;
    reader.emitError() << "this file has version " << version->number << " of the '"
                       << getDialect()->getNamespace() << "' dialect, but this Piton reads up to "
                       << kFormatVersion << "; use a newer Piton";
    return nullptr;
  }
};

} // namespace piton
