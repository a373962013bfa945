// Which bits of a local buffer are undefined, and why.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace piton::runtime {

/// Usually a buffer is defined up to some byte and untouched after it, which takes one number.
class Shadow {
public:
  /// The origin of a byte that nothing has written.
  static constexpr uint16_t kUntouched = 0;

  void reset(int64_t newSize) {
    size = newSize;
    definedPrefix = 0;
    undefined.clear();
  }

  bool isPrefixDefined(int64_t end) const { return end <= definedPrefix; }

  bool isDefined(int64_t begin, int64_t end) const {
    return isPrefixDefined(end) ||
           (!undefined.empty() && std::all_of(&undefined[begin], &undefined[begin] + (end - begin),
                                              [](uint8_t bits) { return bits == 0; }));
  }

  uint8_t undefinedBits(int64_t byte) const {
    if (undefined.empty())
      return byte < definedPrefix ? 0 : 0xFF;
    return undefined[byte];
  }

  uint16_t origin(int64_t byte) const { return undefined.empty() ? kUntouched : origins[byte]; }

  void define(int64_t begin, int64_t end) {
    if (begin <= definedPrefix)
      definedPrefix = std::max(definedPrefix, end);
    else
      spellOut();
    if (!undefined.empty())
      std::fill_n(&undefined[begin], end - begin, 0);
  }

  void set(int64_t byte, uint8_t bits, uint16_t newOrigin) {
    if (bits == 0)
      return define(byte, byte + 1);
    spellOut();
    definedPrefix = std::min(definedPrefix, byte);
    undefined[byte] = bits;
    origins[byte] = newOrigin;
  }

private:
  void spellOut() {
    if (!undefined.empty())
      return;
    undefined.assign(size, 0xFF);
    origins.assign(size, kUntouched);
    std::fill_n(undefined.begin(), definedPrefix, 0);
  }

  int64_t size = 0, definedPrefix = 0;
  /// For each byte; empty while the prefix says it all.
  std::vector<uint8_t> undefined;
  std::vector<uint16_t> origins;
};

} // namespace piton::runtime
