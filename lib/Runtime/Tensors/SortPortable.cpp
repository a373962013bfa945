// Sorting in the 16-byte registers that every CPU has.

#include "VectorSort.h"

namespace piton::runtime {

namespace {

struct Portable {
  static constexpr int kBytes = 16;

  template <typename Vector, typename Key>
  static unsigned below(Vector keys, Key pivot) {
    unsigned bits = 0;
    for (size_t lane = 0; lane < kBytes / sizeof(Key); ++lane)
      bits |= (keys[lane] < pivot ? 1U : 0U) << lane;
    return bits;
  }

  template <typename Vector, typename Key>
  static void distribute(Vector keys, Key pivot, Key *&low, Key *&high) {
    for (size_t lane = 0; lane < kBytes / sizeof(Key); ++lane) {
      *low = high[-1] = keys[lane];
      low += keys[lane] < pivot ? 1 : 0;
      high -= keys[lane] < pivot ? 0 : 1;
    }
  }
};

} // namespace

const Sorters kPortableSorters = sortersFor<Portable>();

} // namespace piton::runtime
