// Keeps one core's FMA units full, and touches no memory.

#include "../kernels/simd.h"

// Enough to hide the latency of an FMA, and few enough to stay in AVX2's 16 registers.
enum { kChains = 12 };

/// Returns the number of multiply-adds that it did. `result` keeps them from being optimised away.
long run_fmas(long steps, float factor, float *result) {
  Floats chains[kChains];
  for (int chain = 0; chain < kChains; ++chain)
    chains[chain] = (float)chain;
  for (long step = 0; step < steps; ++step)
#pragma clang loop unroll(full)
    for (int chain = 0; chain < kChains; ++chain)
      chains[chain] = multiplyAdd(chains[chain], factor, factor);
  for (int chain = 0; chain < kChains; ++chain)
    *result += sumOfLanes(chains[chain]);
  return steps * kChains * LANES;
}
