// Values for ranges of addresses.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace piton::runtime {

template <typename Value>
class IntervalMap {
public:
  /// The first address from `begin` to before `end` whose value passes the test, with that value.
  template <typename Test>
  std::optional<std::pair<int64_t, Value>> find(int64_t begin, int64_t end, Test passes) const {
    for (auto at = byEnd.upper_bound(begin); at != byEnd.end() && at->second.begin < end; ++at)
      if (passes(at->second.value))
        return std::pair(std::max(begin, at->second.begin), at->second.value);
    return std::nullopt;
  }

  void erase(int64_t begin, int64_t end) {
    auto at = byEnd.upper_bound(begin);
    if (at != byEnd.end() && at->second.begin < begin)
      byEnd.emplace_hint(at, begin, at->second);
    while (at != byEnd.end() && at->first <= end)
      at = byEnd.erase(at);
    if (at != byEnd.end() && at->second.begin < end)
      at->second.begin = end;
  }

  void assign(int64_t begin, int64_t end, const Value &value) {
    erase(begin, end);
    byEnd.emplace(end, Interval{begin, value});
  }

  /// Assigns only to addresses that have no value yet.
  void fillGaps(int64_t begin, int64_t end, const Value &value) {
    for (auto at = byEnd.upper_bound(begin); begin < end; begin = at++->first) {
      int64_t gapEnd = at == byEnd.end() ? end : std::min(end, at->second.begin);
      if (begin < gapEnd)
        byEnd.emplace_hint(at, gapEnd, Interval{begin, value});
      if (at == byEnd.end())
        break;
    }
  }

private:
  struct Interval {
    int64_t begin;
    Value value;
  };

  std::map<int64_t, Interval> byEnd;
};

} // namespace piton::runtime
