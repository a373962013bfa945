// A very small test harness, so that the runtime's tests need nothing but a compiler.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

namespace piton::test {

inline std::vector<std::pair<const char *, void (*)()>> tests;

[[noreturn]] inline void failAt(const char *file, int line, const char *condition) {
  std::fprintf(stderr, "%s:%d: error: expected %s\n", file, line, condition);
  std::_Exit(1);
}

} // namespace piton::test

#define EXPECT(...) ((__VA_ARGS__) ? void() : piton::test::failAt(__FILE__, __LINE__, #__VA_ARGS__))

#define TEST(name)                                                                                 \
  static void name();                                                                              \
  [[maybe_unused]] static const bool name##IsListed =                                              \
      (piton::test::tests.emplace_back(#name, name), true);                                        \
  static void name()
