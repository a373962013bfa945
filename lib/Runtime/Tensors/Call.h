// What the runtime functions for tensors share.
#pragma once

#include "../Block.h"

namespace piton::runtime {

/// The arguments of a `piton.compute` or a `piton.invoke`. After the op's own numbers come the bits
/// of the widest registers that the function may use.
class Call {
public:
  explicit Call(const int64_t *arguments)
      : inputs(arguments[0]), results(arguments[1]), first(arguments + 2) {}

  template <typename Element = std::byte>
  const Element *input(int64_t position) const {
    return asPointer<Element>(first[position]);
  }
  template <typename Element = std::byte>
  Element *result(int64_t position) const {
    return asPointer<Element>(first[inputs + position]);
  }
  const int64_t *numbers() const { return first + inputs + results; }
  int64_t number(int64_t position) const { return numbers()[position]; }

  /// The `count` tensors that follow the call's own texts and numbers. Those past its inputs have
  /// no data.
  std::vector<HostTensor> describe(Site site, size_t ownTexts, int64_t ownNumbers,
                                   int64_t count) const {
    std::vector<HostTensor> tensors;
    const int64_t *next = numbers() + ownNumbers;
    for (int64_t position = 0; position < count; ++position, next += 1 + *next)
      tensors.push_back({std::string(site.text(ownTexts + position)),
                         {next + 1, next + 1 + *next},
                         position < inputs ? input(position) : nullptr});
    return tensors;
  }

  const int64_t inputs, results;

private:
  const int64_t *first;
};

/// Null after a fault, in a kernel that runs on blocks.
Heap *heapOf(Block &block, Site site);
/// Null after a fault.
std::byte *newTensor(Block &block, Site site, int64_t bytes, int held = 0);

/// Calls `body(helper, begin, end)` on ranges that cover 0 to `count`, on as many threads as pay.
/// `work` is roughly the instructions for one item. It gives the block its helpers' first fault.
using RangeBody = std::function<void(Block &, int64_t, int64_t)>;
void shareWork(Block &block, int64_t count, int64_t work, const RangeBody &body);

} // namespace piton::runtime
