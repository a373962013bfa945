// Sorts integers.
#pragma once

#include "../Block.h"

namespace piton::runtime {

/// Puts the `wanted` least keys first, in order. With a block, its threads share the work.
void sortKeys(std::span<int32_t> keys, int64_t wanted, Block *block);
void sortKeys(std::span<int64_t> keys, int64_t wanted, Block *block);

} // namespace piton::runtime
