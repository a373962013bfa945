// Sorting with AVX-512.

#include "Sorter.h"

#ifdef __x86_64__
#include <immintrin.h>

// A flag for the whole file would also reach the standard library's inline functions.
#ifdef __clang__
#pragma clang attribute push(                                                                      \
    __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,bmi2,popcnt"))),                     \
    apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl,bmi2,popcnt")
#endif

#include "VectorSort.h"

namespace piton::runtime {

namespace {

struct Avx512 {
  static constexpr int kBytes = 64;

  template <typename Vector, typename Key>
  static unsigned below(Vector keys, Key pivot) {
    if constexpr (sizeof(Key) == 4)
      return _mm512_cmplt_epi32_mask(reinterpret_cast<__m512i>(keys), _mm512_set1_epi32(pivot));
    else
      return _mm512_cmplt_epi64_mask(reinterpret_cast<__m512i>(keys), _mm512_set1_epi64(pivot));
  }

  /// It compresses in registers, since Zen 4 takes over 100 cycles to compress into memory.
  template <typename Vector, typename Key>
  static void distribute(Vector keys, Key pivot, Key *&low, Key *&high) {
    auto all = reinterpret_cast<__m512i>(keys);
    unsigned lesser = below(keys, pivot);
    int count = _mm_popcnt_u32(lesser), others = static_cast<int>(kBytes / sizeof(Key)) - count;
    high -= others;
    if constexpr (sizeof(Key) == 4) {
      _mm512_storeu_si512(low, _mm512_mask_compress_epi32(all, lesser, all));
      _mm512_mask_storeu_epi32(high, _bzhi_u32(~0U, others),
                               _mm512_mask_compress_epi32(all, ~lesser, all));
    } else {
      _mm512_storeu_si512(low, _mm512_mask_compress_epi64(all, lesser, all));
      _mm512_mask_storeu_epi64(high, _bzhi_u32(~0U, others),
                               _mm512_mask_compress_epi64(all, ~lesser, all));
    }
    low += count;
  }
};

} // namespace

const Sorters kAvx512Sorters = sortersFor<Avx512>();

} // namespace piton::runtime

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
