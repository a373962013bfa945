// The format strings of `lt.printf`, and numbers as text.
#pragma once

#include "piton/Runtime/Abi.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace piton::runtime {

/// One conversion, such as `%-8.3f`, with the plain text before it.
struct Conversion {
  std::string before;
  bool leftAligned = false, zeroPadded = false;
  /// What a number that is not negative starts with: nothing, '+' or ' '.
  char plus = '\0';
  int width = 0, precision = -1;
  char kind = 'd';

  bool isFloat() const { return kind == 'f' || kind == 'e' || kind == 'g'; }
  /// Formats an integer of so many bits, or the bits of a double.
  std::string apply(int64_t bits, int integerWidth) const;
};

struct Format {
  std::vector<Conversion> conversions;
  std::string after;
  /// The first conversion that is not understood, if any.
  std::string invalid;
};

Format parseFormat(std::string_view text);

inline constexpr std::string_view kStringType = "!nd.string";

inline std::string_view viewOf(const abi::String *text) {
  return text ? std::string_view(text->bytes, text->size) : std::string_view();
}

/// Of a type that is spelled as in MLIR.
int64_t elementBytes(std::string_view type);

// These two read the element at `address`, whose type is spelled as in MLIR.

/// Nothing for an integer.
std::optional<double> loadFloat(std::string_view type, const void *address);
/// The shortest text that tells it from its neighbours.
std::string formatElement(std::string_view type, const void *address);

} // namespace piton::runtime
