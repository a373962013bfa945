// Sorts integers.

#include "SortKeys.h"

#include <algorithm>

namespace piton::runtime {

void sortKeys(std::span<int32_t> keys, int64_t wanted, Block *block) { std::ranges::sort(keys); }
void sortKeys(std::span<int64_t> keys, int64_t wanted, Block *block) { std::ranges::sort(keys); }

} // namespace piton::runtime
