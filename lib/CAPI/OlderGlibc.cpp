// Debian's LLVM calls one function that is new in glibc 2.36. With a hidden one of our own, a wheel
// also loads on Ubuntu 22.04.

#include <cstdint>
#include <cstdlib>
#include <unistd.h>

extern "C" __attribute__((visibility("hidden"))) uint32_t piton_random_word() {
  uint32_t word = 0;
  if (getentropy(&word, sizeof word) != 0)
    std::abort();
  return word;
}
