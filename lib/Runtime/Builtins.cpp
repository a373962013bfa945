// What LLVM's code may call, and older compiler runtimes lack.

#include <bit>
#include <cstdint>

/// LLVM keeps a bf16 that crosses a branch or a call in an f32, and calls this to take it out
/// again. The result is the low half of a float register.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] float __truncsfbf2(float exact) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(exact) >> 16);
}
