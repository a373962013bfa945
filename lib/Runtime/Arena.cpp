// A stack of memory for a block's buffers.

#include "Arena.h"
#include "piton/Runtime/Abi.h"

#include <algorithm>
#include <sys/mman.h>

namespace piton::runtime {

static constexpr int64_t kChunkBytes = int64_t{256} << 10;

std::byte *allocatePages(int64_t bytes) {
  constexpr int64_t kHugePage = int64_t{2} << 20;
  void *memory = nullptr;
  if (posix_memalign(&memory, bytes < kHugePage ? abi::kBufferAlignment : kHugePage, bytes) != 0)
    return nullptr;
  if (bytes >= kHugePage)
    madvise(memory, bytes & -kHugePage, MADV_HUGEPAGE);
  return static_cast<std::byte *>(memory);
}

bool Arena::Chunk::contains(int64_t address) const {
  int64_t offset = address - reinterpret_cast<int64_t>(bytes.get());
  return offset >= 0 && offset < size;
}

std::byte *Arena::allocate(int64_t bytes) {
  bytes = (std::max<int64_t>(bytes, 1) + abi::kBufferAlignment - 1) & -abi::kBufferAlignment;
  if ((chunks.empty() || used + bytes > chunks[current].size) && !startChunk(bytes))
    return nullptr;
  used += bytes;
  return chunks[current].bytes.get() + used - bytes;
}

bool Arena::startChunk(int64_t bytes) {
  size_t next = used == 0 ? current : current + 1;
  if (next >= chunks.size() || chunks[next].size < bytes) {
    chunks.resize(next);
    int64_t size = std::max(bytes, kChunkBytes), total = size;
    for (const Chunk &chunk : chunks)
      total += chunk.size;
    std::byte *memory = total <= kMaxBytes ? allocatePages(size) : nullptr;
    if (!memory)
      return false;
    chunks.push_back({{memory, Free()}, size});
  }
  current = next;
  used = 0;
  return true;
}

void Arena::release(std::byte *first) {
  while (!chunks[current].contains(reinterpret_cast<int64_t>(first)))
    --current;
  used = first - chunks[current].bytes.get();
}

bool Arena::owns(int64_t address) const {
  return std::ranges::any_of(chunks, [&](const Chunk &chunk) { return chunk.contains(address); });
}

} // namespace piton::runtime
