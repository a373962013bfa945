// Counted buffers for tensors, and what outlives a call: variables and their strings.

#include "Heap.h"
#include "Arena.h"

#include <algorithm>
#include <bit>
#include <span>
#include <unistd.h>
#include <unordered_set>
#include <utility>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#endif

namespace piton::runtime {

/// Eight sizes to an octave, so that a tensor that grows in a loop mostly finds a buffer.
static int64_t capacityFor(int64_t bytes) {
  auto step =
      std::max<int64_t>(static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(bytes)) / 8),
                        abi::kBufferAlignment);
  return (std::max<int64_t>(bytes, 1) + step - 1) & -step;
}

Heap::~Heap() {
  for (auto &[buffer, entry] : entries)
    std::free(entry.memory);
}

void Heap::freeIdleDownTo(int64_t bytes) {
  for (auto shelf = idle.rbegin(); idleBytes > bytes && shelf != idle.rend(); ++shelf) {
    for (; idleBytes > bytes && !shelf->second.empty(); shelf->second.pop_back()) {
      std::free(entries.extract(shelf->second.back()).mapped().memory);
      idleBytes -= shelf->first;
    }
  }
}

std::byte *Heap::allocate(int64_t bytes, int held) {
  // The system may promise more than it has, and kill the process when that is touched.
  static const int64_t machineBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE);
  if (bytes < 0 || bytes > machineBytes - liveBytes)
    return nullptr;
  int64_t capacity = capacityFor(bytes);
  std::vector<std::byte *> &shelf = idle[capacity];
  if (shelf.empty()) {
    freeIdleDownTo(
        std::min(std::max(peakBytes, liveBytes + capacity), machineBytes - liveBytes - capacity));
    // Large buffers start at different places in a page, or their streams would share cache sets.
    int64_t shift = capacity < (64 << 10) ? 0 : static_cast<int64_t>(entries.size() % 16) * 256;
    std::byte *memory = allocatePages(capacity + shift);
    if (!memory)
      return nullptr;
    entries[memory + shift] = {memory, capacity, 0, 0};
    shelf.push_back(memory + shift);
    idleBytes += capacity;
  }
  std::byte *buffer = shelf.back();
  shelf.pop_back();
  Entry &entry = entries[buffer];
  entry.references = 1;
  entry.held = held;
  idleBytes -= capacity;
  liveBytes += capacity;
  peakBytes = std::max(peakBytes, liveBytes);
  ASAN_UNPOISON_MEMORY_REGION(buffer, capacity);
  return buffer;
}

void Heap::shelve(std::byte *buffer, Entry &entry) {
  entry.references = 0;
  idle[entry.capacity].push_back(buffer);
  idleBytes += entry.capacity;
  liveBytes -= entry.capacity;
  ASAN_POISON_MEMORY_REGION(buffer, entry.capacity);
}

void Heap::retain(std::byte *buffer) {
  if (auto entry = entries.find(buffer); entry != entries.end())
    ++entry->second.references;
}

/// A stack may be millions of entries long, so this does not recurse.
void Heap::release(std::byte *first) {
  for (releasing = {first}; !releasing.empty();) {
    auto entry = entries.find(releasing.back());
    releasing.pop_back();
    if (entry == entries.end() || --entry->second.references > 0)
      continue;
    for (std::byte *held :
         std::span(reinterpret_cast<std::byte **>(entry->first), entry->second.held))
      releasing.push_back(held);
    shelve(entry->first, entry->second);
  }
}

int64_t Heap::references(std::byte *buffer) const {
  auto entry = entries.find(buffer);
  return entry == entries.end() ? 0 : entry->second.references;
}

std::shared_ptr<std::byte> Heap::detach(std::byte *buffer) {
  if (references(buffer) != 1)
    return nullptr;
  Entry entry = entries.extract(buffer).mapped();
  liveBytes -= entry.capacity;
  return {buffer, [memory = entry.memory](std::byte *) { std::free(memory); }};
}

const abi::String *Heap::intern(std::string_view text) {
  if (text.empty())
    return nullptr;
  if (auto known = strings.find(text); known != strings.end()) {
    known->second->isRecent = true;
    return known->second.get();
  }
  auto owned = std::make_unique<OwnedString>();
  owned->text = text;
  owned->bytes = owned->text.data();
  owned->size = std::ssize(text);
  return strings.emplace(owned->text, std::move(owned)).first->second.get();
}

void Heap::keepOnlyVariables() {
  for (auto &[text, owned] : strings)
    owned->isRecent = false;
  keepOnlyVariablesAnd({});
  freeIdleDownTo(0);
}

void Heap::keepOnlyVariablesAnd(std::span<const int64_t> addresses) {
  for (auto &[buffer, entry] : entries)
    entry.references = entry.references > 0 ? -1 : 0;
  auto keep = [&](std::byte *buffer) {
    auto entry = entries.find(buffer);
    if (entry != entries.end() && entry->second.references != 0)
      entry->second.references = std::max<int64_t>(entry->second.references, 0) + 1;
  };
  for (auto &[buffer, entry] : entries) {
    auto isInside = [&, start = std::bit_cast<int64_t>(buffer)](int64_t address) {
      return address >= start && address - start < entry.capacity;
    };
    if (std::ranges::any_of(addresses, isInside))
      keep(buffer);
  }
  std::unordered_set<const abi::String *> kept;
  for (const Variable &variable : variables) {
    keep(variable.contents);
    const auto *const *first = reinterpret_cast<const abi::String *const *>(variable.contents);
    kept.insert(first, first + variable.strings);
  }
  for (auto &[buffer, entry] : entries)
    if (entry.references < 0)
      shelve(buffer, entry);
  // The host may pass any string of the last results again.
  std::erase_if(strings, [&](auto &entry) {
    bool isKept = kept.contains(entry.second.get());
    return !std::exchange(entry.second->isRecent, isKept) && !isKept;
  });
}

} // namespace piton::runtime
