// Between DLPack's tensors and Piton's arrays.
#pragma once

#include "DLPack.h"
#include "piton/Host/Array.h"

namespace piton::capi {

/// It makes all its types at once, so that threads can then use it together.
class TensorConverter {
public:
  explicit TensorConverter(MLIRContext *context);

  /// A view of a dense, aligned tensor; a copy of any other.
  llvm::Expected<Array> toArray(const DLManagedTensor *managed) const;
  /// It keeps the array's memory alive.
  DLManagedTensor *toTensor(const Array &array) const;
  /// From its spelling in MLIR.
  Type elementNamed(StringRef name) const;

private:
  struct Element {
    Type type;
    std::string name;
    DLDataType code;
  };

  SmallVector<Element, 0> elements;
};

inline std::byte *firstElementOf(const DLTensor &tensor) {
  return static_cast<std::byte *>(tensor.data) + tensor.byte_offset;
}

bool isDense(const DLTensor &tensor);

/// Calls `visit(position, address)` for each of the tensor's `count` elements, in row-major order.
template <typename Visit>
void forEachElement(const DLTensor &tensor, int64_t count, Visit visit) {
  std::byte *first = firstElementOf(tensor);
  SmallVector<int64_t> index(tensor.ndim);
  for (int64_t position = 0, offset = 0; position < count; ++position) {
    visit(position, first + (tensor.strides ? offset : position) * (tensor.dtype.bits / 8));
    for (int axis = tensor.ndim - 1; tensor.strides && axis >= 0; --axis) {
      offset += tensor.strides[axis];
      if (++index[axis] < tensor.shape[axis])
        break;
      offset -= std::exchange(index[axis], 0) * tensor.strides[axis];
    }
  }
}

/// Writes an array's elements into the tensor that it was copied from, perhaps as bf16 from f32.
void copyBack(const Array &array, const DLTensor &tensor);

} // namespace piton::capi
