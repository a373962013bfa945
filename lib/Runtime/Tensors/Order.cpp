// Sorting, and the other functions that compare elements.

#include "Call.h"
#include "SortKeys.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace piton::runtime {

/// Integers that order as the elements do. A float's map is its own inverse.
template <typename Key>
struct KeyMap {
  static constexpr Key kSize = std::numeric_limits<Key>::max();
  static constexpr Key kInfinity =
      sizeof(Key) == 4 ? 0x7F800000 : static_cast<Key>(0x7FF0000000000000);

  Key unsign(Key bits) const {
    return isFloat ? bits ^ ((bits >> (8 * sizeof(Key) - 1)) & kSize) : bits;
  }
  /// Every NaN is positive.
  Key keyOf(Key bits) const {
    return unsign(isFloat && (bits & kSize) > kInfinity ? bits & kSize : bits) ^ flip;
  }
  Key elementOf(Key key) const { return unsign(key ^ flip); }
  /// Here all NaNs tie, and so do the zeros.
  Key rankOf(Key bits) const {
    Key size = bits & kSize;
    return keyOf(isFloat && (size == 0 || size > kInfinity) ? std::min<Key>(size, kInfinity + 1)
                                                            : bits);
  }

  bool isFloat;
  Key flip;
};

/// Text: the element type. Numbers: the rows, their length, the results for each, and whether to
/// descend.
template <typename Body>
static int64_t withKeys(Site site, const Call &call, Body body) {
  bool isFloat = site.text(0).starts_with('f');
  if (site.text(0).ends_with("32"))
    body(KeyMap<int32_t>{isFloat, static_cast<int32_t>(-call.number(3))});
  else
    body(KeyMap<int64_t>{isFloat, -call.number(3)});
  return 0;
}

static constexpr int64_t kWorkToSortOne = 8;

/// Threads share the rows, or if there is only one, its parts.
template <typename Row>
static void forEachRow(Block &block, const Call &call, Row row) {
  if (call.number(0) == 1)
    return row(0, &block);
  shareWork(block, call.number(0), call.number(1) * kWorkToSortOne,
            [&](Block &, int64_t begin, int64_t end) {
              for (int64_t number = begin; number < end; ++number)
                row(number, nullptr);
            });
}

PITON_DEFINE(sort) {
  Call call(arguments);
  int64_t length = call.number(1);
  return withKeys(site, call, [&]<typename Key>(KeyMap<Key> map) {
    forEachRow(block, call, [&](int64_t row, Block *shared) {
      const Key *from = call.input<Key>(0) + row * length;
      Key *keys = call.result<Key>(0) + row * length;
      std::transform(from, from + length, keys, [map](Key bits) { return map.keyOf(bits); });
      sortKeys(std::span(keys, length), length, shared);
      std::transform(keys, keys + length, keys, [map](Key key) { return map.elementOf(key); });
    });
  });
}

template <typename Key>
static void argsortRow(KeyMap<Key> map, std::span<const Key> row, std::span<int64_t> order,
                       Block *shared) {
  static thread_local std::vector<int64_t> spare;
  if (order.size() < row.size())
    spare.resize(row.size());
  std::span<int64_t> all(order.size() < row.size() ? spare.data() : order.data(), row.size());
  if (sizeof(Key) == 4 && row.size() <= UINT32_MAX) {
    // With its index in the low half, no key ties.
    for (size_t index = 0; index < row.size(); ++index)
      all[index] =
          static_cast<int64_t>(static_cast<uint64_t>(map.rankOf(row[index])) << 32 | index);
    sortKeys(all, std::ssize(order), shared);
    std::ranges::transform(all.first(order.size()), order.begin(),
                           [](int64_t key) { return key & UINT32_MAX; });
  } else {
    auto precedes = [&](int64_t a, int64_t b) {
      return std::pair(map.rankOf(row[a]), a) < std::pair(map.rankOf(row[b]), b);
    };
    std::iota(all.begin(), all.end(), 0);
    std::ranges::nth_element(all, all.begin() + std::ssize(order), precedes);
    std::ranges::sort(all.first(order.size()), precedes);
    std::ranges::copy(all.first(order.size()), order.begin());
  }
  if (spare.size() > (size_t{1} << 20))
    spare = std::vector<int64_t>();
}

PITON_DEFINE(argsort) {
  Call call(arguments);
  int64_t length = call.number(1), wanted = call.number(2);
  return withKeys(site, call, [&]<typename Key>(KeyMap<Key> map) {
    forEachRow(block, call, [&](int64_t row, Block *shared) {
      argsortRow<Key>(map, std::span(call.input<Key>(0) + row * length, length),
                      std::span(call.result<int64_t>(0) + row * wanted, wanted), shared);
    });
  });
}

/// Numbers: the rows and the columns. Gives the stable order of the rows.
PITON_DEFINE(order_rows) {
  Call call(arguments);
  auto row = [&](int64_t number) {
    return std::span(call.input<int64_t>(0) + number * call.number(1), call.number(1));
  };
  std::span order(call.result<int64_t>(0), call.number(0));
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int64_t a, int64_t b) {
    return std::ranges::lexicographical_compare(row(a), row(b));
  });
  return 0;
}

/// Numbers: the count, and whether the words are f64. Gives where each distinct one first stands,
/// each one's number among those, and their count.
PITON_DEFINE(unique) {
  Call call(arguments);
  std::unordered_map<int64_t, int64_t> numbers;
  int64_t distinct = 0;
  for (int64_t position = 0; position < call.number(0); ++position) {
    int64_t key = call.input<int64_t>(0)[position];
    auto real = std::bit_cast<double>(call.number(1) != 0 ? key : 1);
    int64_t number = std::isnan(real)
                         ? distinct
                         : numbers.try_emplace(real == 0 ? 0 : key, distinct).first->second;
    if (number == distinct)
      call.result<int64_t>(0)[distinct++] = position;
    call.result<int64_t>(1)[position] = number;
  }
  return *call.result<int64_t>(2) = distinct;
}

/// Number: how many counts there are.
PITON_DEFINE(repeat_indices) {
  Call call(arguments);
  auto *next = call.result<int64_t>(0);
  for (int64_t index = 0; index < call.number(0); ++index)
    next = std::fill_n(next, call.input<int64_t>(0)[index], index);
  return 0;
}

static int64_t levenshtein(std::span<const int64_t> a, std::span<const int64_t> b) {
  std::vector<int64_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (int64_t letter : a) {
    int64_t diagonal = costs[0]++;
    for (size_t end = 1; end <= b.size(); ++end)
      diagonal = std::exchange(costs[end], std::min({costs[end] + 1, costs[end - 1] + 1,
                                                     diagonal + (letter != b[end - 1] ? 1 : 0)}));
  }
  return costs.back();
}

/// Inputs, for the hypothesis and then the truth: each entry's rising sequence number, and its
/// value. Numbers: the entries of both, the sequences, and whether to normalize.
PITON_DEFINE(edit_distance) {
  Call call(arguments);
  std::array<int64_t, 2> done = {};
  auto take = [&](int64_t side, int64_t sequence) {
    int64_t first = done[side];
    while (done[side] < call.number(side) && call.input<int64_t>(2 * side)[done[side]] == sequence)
      ++done[side];
    return std::span(call.input<int64_t>(2 * side + 1) + first, done[side] - first);
  };
  for (int64_t sequence = 0; sequence < call.number(2); ++sequence) {
    std::span truth = take(1, sequence);
    auto distance = static_cast<float>(levenshtein(take(0, sequence), truth));
    call.result<float>(0)[sequence] = call.number(3) != 0 && distance != 0
                                          ? distance / static_cast<float>(truth.size())
                                          : distance;
  }
  return 0;
}

} // namespace piton::runtime
