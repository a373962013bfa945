// Vectors of the machine's full width: 16 floats with AVX-512, and otherwise 8.

#ifndef PITON_BENCH_SIMD_H
#define PITON_BENCH_SIMD_H

#include <stdint.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#ifdef __AVX512DQ__
#define LANES 16
#else
#define LANES 8
#endif

#define VECTOR_OF(type) __attribute__((ext_vector_type(LANES), aligned(1), may_alias)) type
typedef VECTOR_OF(float) Floats;
typedef VECTOR_OF(_Float16) Halves;
typedef VECTOR_OF(int32_t) Ints;
typedef VECTOR_OF(uint16_t) Shorts;

/// The vector that starts at `pointer`, to read or to assign.
#define AT(Vector, pointer) (*(Vector *)(pointer))
#define CONVERT(Vector, value) __builtin_convertvector(value, Vector)

static inline Floats multiplyAdd(Floats a, Floats b, Floats c) {
  return __builtin_elementwise_fma(a, b, c);
}

/// One instruction on x86. Gives `b` if either is NaN.
static inline Floats larger(Floats a, Floats b) { return a > b ? a : b; }
static inline Floats smaller(Floats a, Floats b) { return a < b ? a : b; }

static inline float sumOfLanes(Floats x) {
#pragma clang fp reassociate(on)
  for (int half = LANES / 2; half > 0; half /= 2)
    for (int lane = 0; lane < half; ++lane)
      x[lane] += x[lane + half];
  return x[0];
}

/// e^x within 4 ULP, for every input, as `lt.exp` must be.
static inline Floats exponential(Floats x) {
  const float rounder = 0x1.8p23f;
  x = smaller(89.0f, larger(-104.0f, x));
  Floats shifted = multiplyAdd(x, 1.44269504f, rounder), whole = shifted - rounder;
  Floats rest = multiplyAdd(whole, 2.12194440e-4f, multiplyAdd(whole, -0.693359375f, x));
  Floats sum = multiplyAdd(rest, 0.00139411818f, 0.00836321432f);
  sum = multiplyAdd(rest, sum, 0.0416663736f);
  sum = multiplyAdd(rest, sum, 0.166665763f);
  sum = multiplyAdd(rest, sum, 0.5f);
  sum = multiplyAdd(rest, multiplyAdd(rest, sum, 1.0f), 1.0f);
#if LANES == 16
  return _mm512_scalef_ps(sum, whole);
#else
  // Two factors, since 2^whole itself may be out of range.
  Ints exponent = (Ints)shifted - (Ints)(Floats)rounder, half = exponent >> 1;
  return sum * (Floats)((half + 127) << 23) * (Floats)((exponent - half + 127) << 23);
#endif
}

/// Brings finite values within ±limit, and leaves infinities and NaN alone.
static inline Floats saturate(Floats x, float limit) {
#if LANES == 16
  enum { kNanOrInfinite = 0x99, kSmallerMagnitudeWithFirstSign = 2 };
  __mmask16 finite = ~_mm512_fpclass_ps_mask(x, kNanOrInfinite);
  return _mm512_mask_range_ps(x, finite, x, (Floats)limit, kSmallerMagnitudeWithFirstSign);
#else
  return __builtin_elementwise_abs(x) < __builtin_inff() ? smaller(larger(x, -limit), limit) : x;
#endif
}

#endif
