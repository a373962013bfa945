// This folder's kernels, each as one loop of explicit vectors, and a timer that works like --bench.
// Each takes its kernel's arrays in order, and the length of the output.

#include "simd.h"

#include <stdlib.h>
#include <time.h>

typedef void Baseline(void *const *arrays, long length);

#define UNROLLED _Pragma("clang loop unroll_count(4)")

enum { kRow = 1024, kChains = 4, kBlock = 16 };

static inline Floats leaky(Floats x, float slope) { return x < 0 ? x * slope : x; }

/// A product of two halves is exact in f32, so this rounds once.
static inline Halves leakyHalves(Halves x) {
  return CONVERT(Halves, leaky(CONVERT(Floats, x), (_Float16)0.1));
}

void leaky_relu_f32(void *const *arrays, long length) {
  const float *x = arrays[0];
  float *y = arrays[1];
  UNROLLED for (long i = 0; i < length; i += LANES) {
    AT(Floats, y + i) = leaky(AT(Floats, x + i), 0.1f);
  }
}

void leaky_relu_f16(void *const *arrays, long length) {
  const _Float16 *x = arrays[0];
  _Float16 *y = arrays[1];
  UNROLLED for (long i = 0; i < length; i += LANES) {
    AT(Halves, y + i) = leakyHalves(AT(Halves, x + i));
  }
}

/// Treats each pair of lanes as one integer, and converts only its active half.
void masked_strided(void *const *arrays, long length) {
  const _Float16 *x = arrays[0];
  _Float16 *y = arrays[1];
  UNROLLED for (long i = 0; i < length; i += 2 * LANES) {
#if LANES == 16
    Ints pairs = __builtin_shufflevector(AT(Ints, x + 2 * i), AT(Ints, x + 2 * i + 2 * kBlock), 0,
                                         1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23);
#else
    Ints pairs = AT(Ints, x + 2 * i);
#endif
    Shorts active = (Shorts)leakyHalves((Halves)CONVERT(Shorts, pairs));
    AT(Ints, y + i) = (AT(Ints, y + i) & ~0xFFFF) | CONVERT(Ints, active);
  }
}

void gelu(void *const *arrays, long length) {
  const float *x = arrays[0];
  float *y = arrays[1];
  UNROLLED for (long i = 0; i < length; i += LANES) {
    Floats v = AT(Floats, x + i);
    AT(Floats, y + i) = v / (exponential((v * v * v * 0.044715f + v) * -1.5957691f) + 1.0f);
  }
}

/// A NaN that the maximum misses still reaches the sum, and so the whole row.
static inline void softmaxRow(const float *x, float *y) {
  Floats tops[kChains];
  for (int chain = 0; chain < kChains; ++chain)
    tops[chain] = -__builtin_inff();
  for (int i = 0; i < kRow; i += kChains * LANES)
    for (int chain = 0; chain < kChains; ++chain)
      tops[chain] = larger(AT(Floats, x + i + chain * LANES), tops[chain]);
  float top = __builtin_reduce_max(larger(larger(tops[0], tops[1]), larger(tops[2], tops[3])));

  Floats sum = 0;
  UNROLLED for (int i = 0; i < kRow; i += LANES) {
    Floats power = exponential(AT(Floats, x + i) - top);
    AT(Floats, y + i) = power;
    sum += power;
  }
  float scale = 1 / sumOfLanes(sum);
  UNROLLED for (int i = 0; i < kRow; i += LANES) { AT(Floats, y + i) *= scale; }
}

void softmax(void *const *arrays, long length) {
  const float *x = arrays[0];
  float *y = arrays[1];
  for (long start = 0; start < length; start += kRow)
    softmaxRow(x + start, y + start);
}

/// The mean over a row of x - centre, or of its square. Adds lane by lane, not as a tree.
static inline float moment(const float *x, float centre, int power) {
  Floats sums[kChains] = {0};
  for (int i = 0; i < kRow; i += kChains * LANES)
    for (int chain = 0; chain < kChains; ++chain) {
      Floats distance = AT(Floats, x + i + chain * LANES) - centre;
      sums[chain] += power == 2 ? distance * distance : distance;
    }
  return sumOfLanes((sums[0] + sums[1]) + (sums[2] + sums[3])) / kRow;
}

/// Adds neighbours in `a` and in `b`, within each 128 bits.
static inline Floats addPairs(Floats a, Floats b) {
#if LANES == 16
  return _mm512_shuffle_ps(a, b, 0x88) + _mm512_shuffle_ps(a, b, 0xDD);
#else
  return __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
         __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
#endif
}

/// Adds neighbouring 128-bit parts in `a` and in `b`.
static inline Floats addParts(Floats a, Floats b) {
#if LANES == 16
  return _mm512_shuffle_f32x4(a, b, 0x88) + _mm512_shuffle_f32x4(a, b, 0xDD);
#else
  return __builtin_shufflevector(a, b, 0, 1, 2, 3, 8, 9, 10, 11) +
         __builtin_shufflevector(a, b, 4, 5, 6, 7, 12, 13, 14, 15);
#endif
}

/// `moment` in the order of `lt.reduce_sum`: a tree within each 64 elements, then first to last.
/// LANES such trees are climbed at once, in registers.
__attribute__((always_inline)) static inline float orderedMoment(const float *x, float centre,
                                                                 int power) {
  float total = -0.0f;
  for (int start = 0; start < kRow; start += 64 * LANES) {
    Floats level[16];
#pragma unroll
    for (int quad = 0; quad < 16; ++quad) {
      Floats terms[4];
      for (int part = 0; part < 4; ++part) {
        Floats distance = AT(Floats, x + start + (4 * quad + part) * LANES) - centre;
        terms[part] = power == 2 ? distance * distance : distance;
      }
      level[quad] = addPairs(addPairs(terms[0], terms[1]), addPairs(terms[2], terms[3]));
    }
    for (int i = 0; i < 8; ++i)
      level[i] = addParts(level[2 * i], level[2 * i + 1]);
    for (int i = 0; i < 4; ++i)
      level[i] = (LANES == 16 ? addParts : addPairs)(level[2 * i], level[2 * i + 1]);
    Floats low = addPairs(level[0], level[1]), high = addPairs(level[2], level[3]);
    Floats sums = LANES == 16 ? addPairs(low, high) : addParts(low, high);
#pragma unroll
    for (int tree = 0; tree < LANES; ++tree)
      total += sums[LANES == 16 ? tree % 4 * 4 + tree / 4 : tree];
  }
  return total / kRow;
}

__attribute__((always_inline)) static inline void
normalize(void *const *arrays, long length, float (*average)(const float *, float, int)) {
  const float *x = arrays[0], *gamma = arrays[1], *beta = arrays[2];
  float *y = arrays[3];
  for (const float *end = x + length; x < end; x += kRow, y += kRow) {
    float mean = average(x, 0, 1);
    float scale = 1 / __builtin_elementwise_sqrt(average(x, mean, 2) + 1e-5f);
    UNROLLED for (int i = 0; i < kRow; i += LANES) {
      AT(Floats, y + i) =
          (AT(Floats, x + i) - mean) * scale * AT(Floats, gamma + i) + AT(Floats, beta + i);
    }
  }
}

void layer_norm(void *const *arrays, long length) { normalize(arrays, length, orderedMoment); }
void layer_norm_any_order(void *const *arrays, long length) { normalize(arrays, length, moment); }

void cast(void *const *arrays, long length) {
  const float *x = arrays[0];
  _Float16 *y = arrays[1];
  UNROLLED for (long i = 0; i < length; i += LANES) {
    AT(Halves, y + i) = CONVERT(Halves, saturate(AT(Floats, x + i), 65504));
  }
}

/// Has no tiles, and so no use for their size. `<= 0` keeps NaN, and turns -0 into +0.
void queued(void *const *arrays, long length) {
  const float *a = arrays[0], *b = arrays[1];
  float *y = arrays[3];
  long whole = length - length % LANES;
  UNROLLED for (long i = 0; i < whole; i += LANES) {
    Floats sum = AT(Floats, a + i) * 0.5f + AT(Floats, b + i);
    AT(Floats, y + i) = sum <= 0 ? (Floats)0 : sum;
  }
  for (long i = whole; i < length; ++i) {
    float sum = a[i] * 0.5f + b[i];
    y[i] = sum <= 0 ? 0 : sum;
  }
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static double timeBatch(Baseline *baseline, void *const *arrays, long length, long calls) {
  double start = nanoseconds();
  for (long call = 0; call < calls; ++call)
    baseline(arrays, length);
  return nanoseconds() - start;
}

static int compare(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

/// The median time of a call: 20 ms of warm-up, then 200 ms of batches of at least 150 µs.
double median_ns(Baseline *baseline, void *const *arrays, long length) {
  enum { kMaxBatches = 4096 };
  long calls = 1;
  for (double warm = nanoseconds() + 20e6; nanoseconds() < warm;)
    calls *= timeBatch(baseline, arrays, length, calls) < 150e3 ? 2 : 1;
  double times[kMaxBatches];
  int count = 0;
  for (double end = nanoseconds() + 200e6;
       count < 5 || (count < kMaxBatches && nanoseconds() < end);)
    times[count++] = timeBatch(baseline, arrays, length, calls) / calls;
  qsort(times, count, sizeof *times, compare);
  return times[count / 2];
}
