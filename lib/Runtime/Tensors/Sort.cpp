// `nd.sort`, `nd.argsort` and `nd.top_k`, on rows that threads share.

#include "Call.h"
#include "Sorter.h"

namespace piton::runtime {

/// `registerBits` is that of the CPU that the caller was compiled for.
template <typename Key>
static const Sorter<Key> &sorterFor([[maybe_unused]] int64_t registerBits) {
  const Sorters *sorters = &kPortableSorters;
#ifdef __x86_64__
  if (registerBits >= 256)
    sorters = registerBits >= 512 ? &kAvx512Sorters : &kAvx2Sorters;
#endif
  if constexpr (sizeof(Key) == 4)
    return sorters->narrow;
  else
    return sorters->wide;
}

static constexpr int64_t kWorkToSortOne = 8;

/// Splits a long row in rounds, until there are parts enough for all threads, and calls `finish` on
/// each range that is then in order.
template <typename Key, typename Finish>
static void sortShared(Block &block, const Sorter<Key> &sorter, std::span<Key> keys,
                       Finish finish) {
  constexpr size_t kShortest = 8192;
  std::vector<std::span<Key>> parts = {keys};
  for (int round = 0;
       (1 << round) / 8 < block.launch.options.threads && (keys.size() >> round) > kShortest;
       ++round) {
    int64_t count = std::ssize(parts);
    parts.resize(2 * count);
    shareWork(block, count, std::ssize(keys) / count, [&](Block &, int64_t begin, int64_t end) {
      for (int64_t number = begin; number < end; ++number) {
        std::span<Key> part = parts[number];
        if (part.size() < kShortest / 2)
          continue;
        auto [firstEnd, secondStart] = sorter.split(part.data(), std::ssize(part));
        finish(part.subspan(firstEnd, secondStart - firstEnd));
        parts[number] = part.first(firstEnd);
        parts[count + number] = part.subspan(secondStart);
      }
    });
  }
  auto sortParts = [&](Block &, int64_t begin, int64_t end) {
    for (std::span<Key> part : std::span(parts).subspan(begin, end - begin)) {
      sorter.sort(part.data(), std::ssize(part), std::ssize(part));
      if (!part.empty())
        finish(part);
    }
  };
  shareWork(block, std::ssize(parts), std::ssize(keys) / std::ssize(parts) * kWorkToSortOne,
            sortParts);
}

namespace {

/// Text: the element type. Numbers: the rows, their length, the results for each, whether to
/// descend, and the bits of a register.
template <typename Key>
class RowSorter {
public:
  RowSorter(Block &block, Site site, const Call &call)
      : block(block), site(site), call(call), rows(call.number(0)), length(call.number(1)),
        wanted(call.number(2)), order{site.text(0).starts_with('f'), call.number(3) != 0},
        sorter(sorterFor<Key>(call.number(4))), wideSorter(sorterFor<int64_t>(call.number(4))) {}

  void sort() {
    forEachRow([&](Block &, int64_t row) {
      std::span keys(call.result<Key>(0) + row * length, length);
      sorter.toKeys(call.input<Key>(0) + row * length, keys.data(), length, order);
      sortRow(sorter, keys, length, [&](std::span<Key> part) {
        sorter.toElements(part.data(), std::ssize(part), order);
      });
    });
  }

  void argsort() {
    forEachRow([&](Block &helper, int64_t row) {
      // Ranks, and then places if the result has no room for all.
      int64_t rankBytes = (length * sizeof(Key) + 7) & -8,
              bytes = rankBytes + (wanted < length ? length * 8 : 0);
      std::byte *memory = helper.arena.allocate(bytes);
      if (!memory) {
        helper.fault = {site, "limit", join("cannot get ", bytes, " more bytes of memory")};
        return;
      }
      int64_t *result = call.result<int64_t>(0) + row * wanted;
      auto *places = wanted < length ? reinterpret_cast<int64_t *>(memory + rankBytes) : result;
      auto *ranks = reinterpret_cast<Key *>(memory);
      sorter.toRanks(call.input<Key>(0) + row * length, ranks, length, order);
      orderPlaces(ranks, std::span(places, sorter.shortlist(ranks, length, wanted, places)));
      std::memmove(result, places, wanted * sizeof(int64_t));
      helper.arena.release(memory);
    });
  }

private:
  template <typename Row>
  void forEachRow(Row row) {
    shareWork(block, wanted > 0 ? rows : 0, length + wanted * kWorkToSortOne,
              [&](Block &helper, int64_t begin, int64_t end) {
                for (int64_t number = begin; number < end && !helper.mustStop(site); ++number)
                  row(helper, number);
              });
  }

  /// Threads share the rows, or if there is only one, its parts.
  template <typename Sorted, typename Finish>
  void sortRow(const Sorter<Sorted> &with, std::span<Sorted> keys, int64_t first, Finish finish) {
    if (rows == 1 && first == std::ssize(keys))
      return sortShared(block, with, keys, finish);
    with.sort(keys.data(), std::ssize(keys), first);
    finish(keys.first(first));
  }

  void orderPlaces(const Key *ranks, std::span<int64_t> places) {
    if (sizeof(Key) == 8 || length > UINT32_MAX) {
      auto keyOf = [ranks](int64_t place) { return std::pair(ranks[place], place); };
      std::ranges::nth_element(places, places.begin() + wanted, {}, keyOf);
      std::ranges::sort(places.first(wanted), {}, keyOf);
      return;
    }
    // With its place in the low half, no key ties.
    for (int64_t &place : places)
      place = static_cast<int64_t>(static_cast<uint64_t>(ranks[place]) << 32) | place;
    sortRow(wideSorter, places, wanted, [](std::span<int64_t> part) {
      for (int64_t &key : part)
        key &= UINT32_MAX;
    });
  }

  Block &block;
  Site site;
  const Call &call;
  int64_t rows, length, wanted;
  Order order;
  const Sorter<Key> &sorter;
  const Sorter<int64_t> &wideSorter;
};

} // namespace

PITON_DEFINE(sort) {
  Call call(arguments);
  if (site.text(0).ends_with("32"))
    RowSorter<int32_t>(block, site, call).sort();
  else
    RowSorter<int64_t>(block, site, call).sort();
  return 0;
}

PITON_DEFINE(argsort) {
  Call call(arguments);
  if (site.text(0).ends_with("32"))
    RowSorter<int32_t>(block, site, call).argsort();
  else
    RowSorter<int64_t>(block, site, call).argsort();
  return 0;
}

} // namespace piton::runtime
