// The functions behind `nd.unique`, `nd.repeat`, and ragged and sparse tensors.

#include "Call.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace piton::runtime {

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
  for (int64_t position = 0; position < call.number(0) && !block.mustStop(site); ++position) {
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

static int64_t levenshtein(Block &block, Site site, std::span<const int64_t> a,
                           std::span<const int64_t> b) {
  std::vector<int64_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (int64_t letter : a) {
    if (block.mustStop(site))
      break;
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
    auto distance = static_cast<float>(levenshtein(block, site, take(0, sequence), truth));
    call.result<float>(0)[sequence] = call.number(3) != 0 && distance != 0
                                          ? distance / static_cast<float>(truth.size())
                                          : distance;
  }
  return 0;
}

} // namespace piton::runtime
