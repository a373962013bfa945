// Finds outputs whose writes would undo each other.
#include "SharedOutputs.h"

#include "Tensors.h"

#include "llvm/ADT/AddressRanges.h"

namespace piton::capi {

static int64_t elementCount(const DLTensor &tensor) {
  return ShapedType::getNumElements({tensor.shape, static_cast<size_t>(tensor.ndim)});
}

/// From its lowest byte to its highest.
static llvm::AddressRange spanOf(const DLTensor &tensor) {
  int64_t width = tensor.dtype.bits / 8;
  uint64_t begin = reinterpret_cast<uint64_t>(firstElementOf(tensor)), end = begin + width;
  if (!tensor.strides || elementCount(tensor) == 0)
    return {begin, begin + elementCount(tensor) * width};
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    int64_t reach = (tensor.shape[axis] - 1) * tensor.strides[axis] * width;
    (reach < 0 ? begin : end) += reach;
  }
  return {begin, end};
}

/// Whether each axis steps over all that the axes of smaller strides cover, as in any slice or
/// transpose of a dense tensor.
static bool isNested(const DLTensor &tensor) {
  SmallVector<std::pair<int64_t, int64_t>> axes;
  for (int axis = 0; tensor.strides && axis < tensor.ndim; ++axis)
    if (tensor.shape[axis] > 1)
      axes.emplace_back(std::abs(tensor.strides[axis]), tensor.shape[axis]);
  llvm::sort(axes);
  int64_t covered = 1;
  for (auto [stride, size] : axes)
    if (stride < std::exchange(covered, covered + stride * (size - 1)))
      return false;
  return true;
}

/// Marks each byte of each element that lies within a range.
static bool shareAByte(ArrayRef<const DLTensor *> tensors, llvm::AddressRange range) {
  std::vector<bool> isTaken(range.size());
  bool found = false;
  for (const DLTensor *tensor : tensors)
    forEachElement(*tensor, elementCount(*tensor), [&](int64_t, std::byte *element) {
      for (std::byte *byte = element; byte < element + tensor->dtype.bits / 8; ++byte) {
        if (auto address = reinterpret_cast<uint64_t>(byte); range.contains(address)) {
          found |= isTaken[address - range.start()];
          isTaken[address - range.start()] = true;
        }
      }
    });
  return found;
}

static bool overlap(const DLTensor &a, const DLTensor &b) {
  llvm::AddressRange first = spanOf(a), second = spanOf(b);
  if (first.empty() || second.empty() || !first.intersects(second))
    return false;
  return (isDense(a) && isDense(b)) ||
         shareAByte({&a, &b},
                    {std::max(first.start(), second.start()), std::min(first.end(), second.end())});
}

llvm::Error refuseSharedOutputs(const EntryPoint &entry, ArrayRef<DLManagedTensor *> inputs) {
  ArrayRef<int64_t> given = ArrayRef(entry.outputs).take_while([&](int64_t position) {
    return position < std::ssize(inputs);
  });
  for (auto [earlier, position] : llvm::enumerate(given)) {
    const DLTensor &output = inputs[position]->dl_tensor;
    if (!isDense(output) && !isNested(output) && shareAByte(&output, spanOf(output)))
      return makeError("input {0} of '{1}' is an output whose elements share memory, as a "
                       "broadcast view's do; pass a copy of it",
                       position, entry.name);
    for (int64_t other : given.take_front(earlier))
      if (overlap(inputs[other]->dl_tensor, output))
        return makeError("inputs {0} and {1} of '{2}' are outputs that share memory; give each an "
                         "array of its own",
                         other, position, entry.name);
  }
  return llvm::Error::success();
}

} // namespace piton::capi
