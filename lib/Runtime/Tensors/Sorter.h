// The inner loops of sorting, which are compiled once for each instruction set.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

namespace piton::runtime {

/// How elements, given as their bits, map to integers that order as they do.
struct Order {
  bool isFloat, descends;
};

template <typename Key>
struct Sorter {
  void (*toKeys)(const Key *elements, Key *keys, int64_t count, Order order);
  void (*toElements)(Key *keys, int64_t count, Order order);
  /// As `toKeys`, but all NaNs tie, and so do the zeros.
  void (*toRanks)(const Key *elements, Key *ranks, int64_t count, Order order);
  /// Lists the places of the ranks that may be among the `wanted` least, and gives their number.
  int64_t (*shortlist)(const Key *ranks, int64_t count, int64_t wanted, int64_t *places);
  /// Moves lesser keys to the front, and gives where the two parts that remain to sort end and
  /// start.
  std::pair<int64_t, int64_t> (*split)(Key *keys, int64_t count);
  /// Puts the `wanted` least keys first, in order.
  void (*sort)(Key *keys, int64_t count, int64_t wanted);
};

struct Sorters {
  Sorter<int32_t> narrow;
  Sorter<int64_t> wide;
};

extern const Sorters kPortableSorters, kAvx2Sorters, kAvx512Sorters;

} // namespace piton::runtime
