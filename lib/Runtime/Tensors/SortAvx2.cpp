// Sorting with AVX2.

#include "Sorter.h"

#ifdef __x86_64__
#include <immintrin.h>

// A flag for the whole file would also reach the standard library's inline functions.
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,popcnt")
#endif

#include "VectorSort.h"

namespace piton::runtime {

namespace {

/// For each set of eight words, the order that puts those first and the others last.
constexpr auto kOrders = [] {
  std::array<std::array<uint8_t, 8>, 256> orders = {};
  for (unsigned set = 0; set < orders.size(); ++set)
    for (unsigned word = 0, first = 0, last = std::popcount(set); word < 8; ++word)
      orders[set][(set >> word & 1) != 0 ? first++ : last++] = word;
  return orders;
}();

struct Avx2 {
  static constexpr int kBytes = 32;

  template <typename Vector, typename Key>
  static unsigned below(Vector keys, Key pivot) {
    if constexpr (sizeof(Key) == 4)
      return _mm256_movemask_ps(reinterpret_cast<__m256>(keys < pivot));
    else
      return _mm256_movemask_pd(reinterpret_cast<__m256d>(keys < pivot));
  }

  template <typename Vector, typename Key>
  static void distribute(Vector keys, Key pivot, Key *&low, Key *&high) {
    constexpr int kLanes = kBytes / sizeof(Key);
    int words = _mm256_movemask_ps(reinterpret_cast<__m256>(keys < pivot));
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(kOrders[words].data()));
    __m256i sorted = _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(keys), order);
    std::memcpy(low, &sorted, kBytes);
    std::memcpy(high - kLanes, &sorted, kBytes);
    int count = _mm_popcnt_u32(words) * kLanes / 8;
    low += count;
    high -= kLanes - count;
  }
};

} // namespace

const Sorters kAvx2Sorters = sortersFor<Avx2>();

} // namespace piton::runtime

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
