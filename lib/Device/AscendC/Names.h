// Names and literals that are safe in C++.
#pragma once

#include "piton/Support/MLIR.h"

#include "llvm/ADT/StringSet.h"

namespace piton::device {

/// The names that are visible at one point of a file.
class Names {
public:
  /// A name with a capital is given out only if there is `reserved` code, which does not mention
  /// it.
  explicit Names(std::optional<std::string> reserved = {}) : reserved(std::move(reserved)) {}

  /// Keeps the spelling if it can.
  std::string take(StringRef wanted, StringRef otherwise);
  /// The same, in lowerCamelCase.
  std::string takeForVariable(StringRef wanted, StringRef otherwise);

  void enterScope() { scopes.emplace_back(); }
  void leaveScope() { scopes.pop_back(); }

private:
  bool isReserved(StringRef name) const;

  std::optional<std::string> reserved;
  SmallVector<llvm::StringSet<>> scopes{1};
};

std::string stringLiteral(StringRef text);
std::string floatLiteral(float number);
/// Whether a name stands in some code as a whole word, outside its strings.
bool mentions(StringRef code, StringRef name);

} // namespace piton::device
