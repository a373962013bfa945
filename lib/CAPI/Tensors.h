// Between DLPack's tensors and Piton's arrays.
#pragma once

#include "DLPack.h"
#include "piton/Driver/Array.h"

namespace piton::capi {

/// It makes all its types at once, so that threads can then use it together.
class TensorConverter {
public:
  explicit TensorConverter(MLIRContext *context);

  /// A view of a dense, aligned tensor; a copy of any other.
  llvm::Expected<Array> toArray(const DLManagedTensor *tensor) const;
  /// It keeps the array's memory alive.
  DLManagedTensor *toTensor(const Array &array) const;
  /// From its spelling in MLIR.
  Type elementNamed(StringRef name) const;

private:
  struct Element {
    Type type;
    std::string name;
    DLManagedTensor::Element code;
  };

  SmallVector<Element, 0> elements;
};

/// Writes an array's elements into the tensor that it was copied from, perhaps as bf16 from f32.
void copyBack(const Array &array, const DLManagedTensor &tensor);

} // namespace piton::capi
