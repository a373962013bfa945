// A stack of memory for a block's buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

namespace piton::runtime {

/// Aligned to `abi::kBufferAlignment`, in huge pages if it is large; null if it cannot be had. It
/// is freed with `std::free`.
std::byte *allocatePages(int64_t bytes);

class Arena {
public:
  static constexpr int64_t kMaxBytes = int64_t{4} << 30;

  /// Aligned and padded to `abi::kBufferAlignment`; null if the memory cannot be had.
  std::byte *allocate(int64_t bytes);
  /// Frees `first`, and all that was allocated after it.
  void release(std::byte *first);
  /// Frees everything, but keeps the memory for reuse.
  void reset() { current = 0, used = 0; }
  bool owns(int64_t address) const;

private:
  struct Free {
    void operator()(std::byte *bytes) const { std::free(bytes); }
  };
  struct Chunk {
    std::unique_ptr<std::byte, Free> bytes;
    int64_t size;

    bool contains(int64_t address) const;
  };

  bool startChunk(int64_t bytes);

  std::vector<Chunk> chunks;
  size_t current = 0;
  /// Of the current chunk.
  int64_t used = 0;
};

} // namespace piton::runtime
