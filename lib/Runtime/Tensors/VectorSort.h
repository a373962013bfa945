// Quicksort on vector registers, with a sorting network for the short runs.
//
// Each instruction set's file includes this after `Sorter.h`, with its instructions switched on.
#pragma once

#include "Sorter.h"

namespace piton::runtime {

/// `Isa` has the size of a register, and `distribute`, which writes a register's keys below a pivot
/// from one address up, and the others from another down. It may overwrite a register at either.
template <typename Isa, typename Key>
class VectorSort {
public:
  static constexpr Sorter<Key> sorter() {
    return {toKeys, toElements, toRanks, shortlist, split, sort};
  }

private:
  static constexpr int kLanes = Isa::kBytes / sizeof(Key), kMostRegisters = 16;
  static constexpr Key kHighest = std::numeric_limits<Key>::max();
  static constexpr Key kInfinity =
      sizeof(Key) == 4 ? 0x7F800000 : static_cast<Key>(0x7FF0000000000000);
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
  typedef Key Vector __attribute__((vector_size(Isa::kBytes)));
  using Lanes = std::make_integer_sequence<int, kLanes>;

  static Vector load(const Key *from) {
    Vector keys;
    std::memcpy(&keys, from, sizeof keys);
    return keys;
  }

  static void store(Key *to, Vector keys) { std::memcpy(to, &keys, sizeof keys); }
  static Vector lesser(Vector a, Vector b) { return a < b ? a : b; }
  static Vector greater(Vector a, Vector b) { return a < b ? b : a; }

  //===--- Keys ---===//

  /// Runs over whole registers, and then over a padded one.
  template <typename Function>
  static void map(const Key *from, Key *to, int64_t count, Function function) {
    int64_t done = 0;
    for (; done + kLanes <= count; done += kLanes)
      store(to + done, function(load(from + done)));
    Vector rest = {};
    std::memcpy(&rest, from + done, (count - done) * sizeof(Key));
    rest = function(rest);
    std::memcpy(to + done, &rest, (count - done) * sizeof(Key));
  }

  /// Negative floats order backwards. This is its own inverse.
  static Vector unsign(Vector bits, Order order) {
    return order.isFloat ? bits ^ ((bits < 0) & kHighest) : bits;
  }
  static Vector flip(Vector keys, Order order) { return order.descends ? ~keys : keys; }

  static void toKeys(const Key *elements, Key *keys, int64_t count, Order order) {
    map(elements, keys, count, [order](Vector bits) {
      Vector size = bits & kHighest;
      return flip(unsign(order.isFloat ? (size > kInfinity ? size : bits) : bits, order), order);
    });
  }

  static void toElements(Key *keys, int64_t count, Order order) {
    map(keys, keys, count, [order](Vector bits) { return unsign(flip(bits, order), order); });
  }

  static void toRanks(const Key *elements, Key *ranks, int64_t count, Order order) {
    map(elements, ranks, count, [order](Vector bits) {
      Vector size = bits & kHighest, signedSize = bits < 0 ? -size : size;
      return flip(order.isFloat ? (size > kInfinity ? Vector{} + kHighest : signedSize) : bits,
                  order);
    });
  }

  /// Of many groups, the `wanted`th least minimum is no less than any rank that is wanted.
  static int64_t shortlist(const Key *ranks, int64_t count, int64_t wanted, int64_t *places) {
    constexpr int64_t kMostGroups = 256;
    int64_t groups = std::bit_ceil(static_cast<uint64_t>(std::max<int64_t>(2 * wanted, 32))),
            done = 0, found = 0;
    Key bound = kHighest;
    if (wanted > 0 && groups <= kMostGroups && 2 * groups <= count) {
      std::array<Key, kMostGroups> minima;
      std::memcpy(minima.data(), ranks, groups * sizeof(Key));
      for (int64_t first = 0; first + kLanes <= count; first += kLanes) {
        Key *least = minima.data() + (first & (groups - 1));
        store(least, lesser(load(least), load(ranks + first)));
      }
      sort(minima.data(), groups, wanted);
      bound = minima[wanted - 1];
    }
    for (; bound != kHighest && done + kLanes <= count; done += kLanes)
      for (unsigned bits = Isa::below(load(ranks + done), static_cast<Key>(bound + 1)); bits != 0;
           bits &= bits - 1)
        places[found++] = done + std::countr_zero(bits);
    for (; done < count; ++done)
      places[found++] = done;
    return found;
  }

  //===--- The network ---===//

  // A bitonic sort, in which key `i` is lane `i / Count` of register `i % Count`.

  template <int Mask, int... Lane>
  static Vector swapLanes(Vector keys, std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(keys, keys, (Lane ^ Mask)...);
  }

  /// From `high` where the lane's number has the bit.
  template <int Bit, int... Lane>
  static Vector blend(Vector low, Vector high, std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(low, high, ((Lane & Bit) != 0 ? Lane + kLanes : Lane)...);
  }

  template <int Half, int... Lane>
  static Vector zip(Vector a, Vector b, std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(a, b, (Lane / 2 + Lane % 2 * kLanes + Half * kLanes / 2)...);
  }

  /// Orders each key `i` with key `i ^ Mask`.
  template <int Count, int Mask>
  [[gnu::always_inline]] static void exchange(Vector *keys) {
    constexpr int kAcross = Mask % Count, kWithin = Mask / Count,
                  kTopBit = std::bit_floor(unsigned{kWithin});
#pragma GCC unroll 16
    for (int one = 0; one < Count; ++one) {
      int other = one ^ kAcross;
      if (other < one)
        continue;
      Vector partner = swapLanes<kWithin>(keys[other], Lanes());
      Vector low = lesser(keys[one], partner), high = greater(keys[one], partner);
      keys[other] = swapLanes<kWithin>(blend<kTopBit>(high, low, Lanes()), Lanes());
      keys[one] = blend<kTopBit>(low, high, Lanes());
    }
  }

  /// Merges the sorted halves of each run of `Run` keys, and then of all longer runs.
  template <int Count, int Run = 2, int Distance = Run / 2>
  [[gnu::always_inline]] static void merge(Vector *keys) {
    exchange<Count, Distance == Run / 2 ? Run - 1 : Distance>(keys);
    if constexpr (Distance > 1)
      merge<Count, Run, Distance / 2>(keys);
    else if constexpr (Run < Count * kLanes)
      merge<Count, 2 * Run>(keys);
  }

  template <int Count = 1>
  static void sortShort(Key *keys, int64_t count) {
    if constexpr (Count < kMostRegisters)
      if (count > Count * kLanes)
        return sortShort<2 * Count>(keys, count);
    Vector padded[Count], held[Count];
    for (Vector &part : padded)
      part = Vector{} + kHighest;
    std::memcpy(padded, keys, count * sizeof(Key));
    std::memcpy(held, padded, sizeof held);
    merge<Count>(held);
#pragma GCC unroll 4
    for (int round = 1; round < Count; round *= 2) {
      Vector zipped[Count];
#pragma GCC unroll 8
      for (int pair = 0; pair < Count / 2; ++pair) {
        zipped[2 * pair] = zip<0>(held[pair], held[pair + Count / 2], Lanes());
        zipped[2 * pair + 1] = zip<1>(held[pair], held[pair + Count / 2], Lanes());
      }
      std::memcpy(held, zipped, sizeof held);
    }
    std::memcpy(padded, held, sizeof held);
    std::memcpy(keys, padded, count * sizeof(Key));
  }

  //===--- Quicksort ---===//

  /// A batch from each end is set aside, so there is always room to write. Gives the lesser keys'
  /// count.
  static int64_t partition(Key *keys, int64_t count, Key pivot) {
    constexpr int64_t kBatch = 4 * kLanes;
    std::array<Key, 3 * kBatch> aside;
    std::array<Key, 3 * kBatch + kLanes> lows, highs;
    int64_t odd = count % kBatch, held = 2 * kBatch + odd;
    std::memcpy(aside.data(), keys, kBatch * sizeof(Key));
    std::memcpy(aside.data() + kBatch, keys + count - kBatch - odd, (kBatch + odd) * sizeof(Key));
    Key *low = keys, *high = keys + count, *unread = keys + kBatch, *end = high - kBatch - odd;
    while (unread < end) {
      bool fromFront = unread - low <= high - end;
      const Key *from = fromFront ? unread : end - kBatch;
      unread += fromFront ? kBatch : 0;
      end -= fromFront ? 0 : kBatch;
      Vector batch[] = {load(from), load(from + kLanes), load(from + 2 * kLanes),
                        load(from + 3 * kLanes)};
      for (Vector part : batch)
        Isa::distribute(part, pivot, low, high);
    }
    // The gap that is left has no spare room, so the keys set aside go through two buffers.
    Key *nextLow = lows.data(), *nextHigh = highs.data() + highs.size();
    int64_t done = 0;
    for (; done + kLanes <= held; done += kLanes)
      Isa::distribute(load(aside.data() + done), pivot, nextLow, nextHigh);
    for (; done < held; ++done) {
      *nextLow = nextHigh[-1] = aside[done];
      nextLow += aside[done] < pivot ? 1 : 0;
      nextHigh -= aside[done] < pivot ? 0 : 1;
    }
    int64_t lesserCount = nextLow - lows.data();
    std::memcpy(low, lows.data(), lesserCount * sizeof(Key));
    std::memcpy(low + lesserCount, nextHigh, (held - lesserCount) * sizeof(Key));
    return low + lesserCount - keys;
  }

  static std::pair<int64_t, int64_t> split(Key *keys, int64_t count) {
    constexpr int64_t kMostSamples = 128;
    std::array<Key, kMostSamples> samples;
    int64_t taken = count > 16384 ? kMostSamples : 16;
    for (int64_t sample = 0, step = count / taken; sample < taken; ++sample)
      samples[sample] = keys[sample * step + step / 2];
    sort(samples.data(), taken, taken);
    Key pivot = samples[taken / 2];
    if (int64_t lesserCount = partition(keys, count, pivot); lesserCount != 0)
      return {lesserCount, lesserCount};
    // The pivot is the least key, so its copies are in place once they stand first.
    return {0, pivot == kHighest ? count : partition(keys, count, pivot + 1)};
  }

  static void sortWithin(Key *keys, int64_t count, int64_t wanted, int splitsLeft) {
    while (wanted > 0 && count > kMostRegisters * kLanes) {
      if (splitsLeft-- == 0)
        return std::sort(keys, keys + count);
      auto [firstEnd, secondStart] = split(keys, count);
      sortWithin(keys, firstEnd, wanted, splitsLeft);
      keys += secondStart;
      count -= secondStart;
      wanted -= secondStart;
    }
    if (wanted > 0 && count > 1)
      sortShort(keys, count);
  }

  static void sort(Key *keys, int64_t count, int64_t wanted) {
    sortWithin(keys, count, wanted,
               2 * static_cast<int>(std::bit_width(static_cast<uint64_t>(count))));
  }
};

template <typename Isa>
constexpr Sorters sortersFor() {
  return {VectorSort<Isa, int32_t>::sorter(), VectorSort<Isa, int64_t>::sorter()};
}

} // namespace piton::runtime
